suites += {
  'name': 'stream',
  'sources': files(
    'fairness_test.c',
    'games_test.c',
    'sight_test.c',
    'stream_test.c',
    'sync_test.c',
    'visibility_test.c',
  ),
}
