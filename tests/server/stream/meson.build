suites += {
  'name': 'stream',
  'sources': files(
    'stream_test.c',
    'sync_test.c',
  ),
}
