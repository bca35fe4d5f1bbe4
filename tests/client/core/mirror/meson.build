suites += {
  'name': 'mirror',
  'sources': files(
    'mirror_test.c',
  ),
}
