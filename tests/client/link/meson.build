suites += {
  'name': 'link',
  'sources': files(
    'link_test.c',
  ),
}
