suites += {
  'name': 'bots',
  'sources': files(
    'bots_test.c',
    'flight.c',
    'play_test.c',
  ),
}
