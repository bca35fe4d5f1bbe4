suites += {
  'name': 'store',
  'sources': files(
    'recovery_test.c',
    'store_test.c',
  ),
}
