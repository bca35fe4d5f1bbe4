suites += {
  'name': 'cli',
  'sources': files(
    'config_test.c',
    'expect_test.c',
    'help_test.c',
    'run_test.c',
  ),
}
