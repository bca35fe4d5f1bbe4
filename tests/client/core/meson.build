suites += {
  'name': 'core',
  'sources': files(
    'view_test.c',
  ),
}
