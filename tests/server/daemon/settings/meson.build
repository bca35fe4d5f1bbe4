suites += {
  'name': 'settings',
  'sources': files(
    'settings_test.c',
  ),
}
