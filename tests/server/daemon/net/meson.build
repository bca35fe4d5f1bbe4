suites += {
  'name': 'net',
  'sources': files(
    'hub_test.c',
    'pacer_test.c',
    'websocket_test.c',
  ),
}
