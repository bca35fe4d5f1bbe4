suites += {
  'name': 'replays',
  'sources': files(
    'replays_test.c',
  ),
}
