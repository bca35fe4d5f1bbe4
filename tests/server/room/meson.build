suites += {
  'name': 'room',
  'sources': files(
    'playback_test.c',
    'players_test.c',
    'rooms_test.c',
    'timing_test.c',
  ),
}
