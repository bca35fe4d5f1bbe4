suites += {
  'name': 'core',
  'sources': files(
    'files_test.c',
    'view_test.c',
  ),
}
