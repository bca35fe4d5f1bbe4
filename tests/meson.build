# Without these, a sanitizer reports a leak or undefined behaviour and the test still passes.
test_environment = {
  'ASAN_OPTIONS': 'abort_on_error=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # The viewer and `orrery run` keep games' files there.
  'XDG_CACHE_HOME': meson.project_build_root() / 'cache',
  # Clients keep their guests' tokens there.
  'XDG_STATE_HOME': meson.project_build_root() / 'state',
}

test_arguments = [
  # One limit for every test: Criterion 2.4 leaks when a shorter one starts while a longer one is running.
  '-DTIMEOUT_S=300',
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
]

support_sources = files(
  'support/daemon.c',
  'support/guest.c',
  'support/logs.c',
  'support/mirrored.c',
  'support/process.c',
  'support/rig.c',
  'support/sidecar.c',
  'support/tickets.c',
  'support/visitors.c',
  'support/web.c',
  'support/world.c',
  'support/world_text.c',
)

subdir('sim/plain')
subdir('bench')
subdir('fuzz')

# The folders follow the source's. Each adds one suite: its name, its sources and any further dependencies.
suites = []
subdir('base')
subdir('sim/rules')
subdir('sim/properties')
subdir('proto/json')
subdir('proto/wire')
subdir('host')
subdir('server/daemon/access')
subdir('server/game/art')
subdir('server/game/bots')
subdir('server/tools/cli')
subdir('server/daemon/control')
subdir('server/daemon')
subdir('server/daemon/http')
subdir('server/game/maps')
subdir('server/game/mode')
subdir('server/daemon/net')
subdir('server/daemon/ops')
subdir('server/tools/replay')
subdir('server/daemon/room')
subdir('server/daemon/settings')
subdir('server/daemon/store')
subdir('server/game/stream')
subdir('client/cli')
subdir('client/link')
subdir('client/core')
subdir('client/core/mirror')
subdir('client/core/picture')
subdir('client/core/predict')
if have_graphics
  subdir('client/view')
endif
subdir('configs')
subdir('modes')
subdir('replays')
subdir('scripts')

common = [server, client, criterion]
support = declare_dependency(
  link_with: static_library('support', support_sources, c_args: test_arguments, dependencies: common),
)

foreach suite : suites
  program = executable('test-' + suite['name'], suite['sources'],
    c_args: test_arguments,
    dependencies: [suite.get('dependencies', []), support, common],
  )
  test(suite['name'], program,
    depends: program_targets,
    env: test_environment,
    is_parallel: false,
    timeout: 900,
  )
endforeach
