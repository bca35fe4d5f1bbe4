suites += {
  'name': 'base',
  'sources': files(
    'maths_test.c',
  ),
}
