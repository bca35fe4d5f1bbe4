suites += {
  'name': 'bots',
  'sources': files(
    'bots_test.c',
    'flight.c',
    'games_test.c',
    'gear_test.c',
    'play_test.c',
  ),
}
