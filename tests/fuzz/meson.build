# Every C file here is a libFuzzer target. Other builds only compile them, which keeps them linted and up to date.
fuzz_needs = [server, get_variable('client', [])]
fuzz_sources = run_command('find', '.', '-maxdepth', '1', '-name', '*.c', check: true).stdout().split()

foreach source : fuzz_sources
  target = 'fuzz-' + import('fs').stem(source)
  if get_option('fuzz')
    executable(target, source, c_args: test_arguments, link_args: '-fsanitize=fuzzer', dependencies: fuzz_needs)
  else
    static_library(target, source, c_args: test_arguments, dependencies: fuzz_needs)
  endif
endforeach
