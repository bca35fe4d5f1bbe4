suites += {
  'name': 'json',
  'sources': files(
    'dump_test.c',
    'reader_test.c',
    'script_test.c',
    'writer_test.c',
  ),
}
