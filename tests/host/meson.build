suites += {
  'name': 'host',
  'sources': files(
    'address_test.c',
    'file_test.c',
    'home_test.c',
    'ip_test.c',
    'output_test.c',
    'streams_test.c',
    'timeline_test.c',
  ),
}
