suites += {
  'name': 'client-cli',
  'sources': files(
    'programs_test.c',
  ),
}
