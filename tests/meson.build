# Without these, a sanitizer reports a leak or undefined behaviour and the test still passes.
test_environment = {
  'ASAN_OPTIONS': 'abort_on_error=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

test_arguments = [
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
]

support_sources = files(
  'support/world.c',
  'support/world_text.c',
  'support/process.c',
  'support/daemon.c',
  'support/mirrored.c',
)

# Each folder adds one suite: its name, sources, dependencies, and the programs that it starts.
suites = []
subdir('daemon')
subdir('rules')
subdir('bots')
subdir('plain')
subdir('properties')
subdir('replays')
subdir('bench')
subdir('json')
subdir('cli')
subdir('scripts')
subdir('wire')
subdir('fuzz')
subdir('services')
subdir('log')
subdir('view')

support = declare_dependency(
  link_with: static_library('support', support_sources, c_args: test_arguments, dependencies: [host, criterion]),
)

foreach suite : suites
  program = executable('test-' + suite['name'], suite['sources'],
    c_args: test_arguments,
    dependencies: [suite['dependencies'], support, host, criterion],
  )
  test(suite['name'], program,
    depends: suite.get('programs', []),
    env: test_environment,
    is_parallel: false,
    timeout: 900,
  )
endforeach
