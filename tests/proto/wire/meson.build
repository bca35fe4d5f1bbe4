suites += {
  'name': 'wire',
  'sources': files(
    'frame_test.c',
    'pack_test.c',
    'request_test.c',
  ),
}
