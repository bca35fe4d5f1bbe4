suites += {
  'name': 'net',
  'sources': files(
    'hub_test.c',
    'websocket_test.c',
  ),
}
