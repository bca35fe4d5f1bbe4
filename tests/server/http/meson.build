suites += {
  'name': 'http',
  'sources': files(
    'http_test.c',
    'origin_test.c',
    'websocket_test.c',
  ),
}
