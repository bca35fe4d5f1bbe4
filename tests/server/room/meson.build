suites += {
  'name': 'room',
  'sources': files(
    'names_test.c',
    'playback_test.c',
    'players_test.c',
    'rooms_test.c',
    'timing_test.c',
  ),
}
