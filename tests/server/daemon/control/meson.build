suites += {
  'name': 'control',
  'sources': files(
    'control_test.c',
  ),
}
