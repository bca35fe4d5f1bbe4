suites += {
  'name': 'predict',
  'sources': files(
    'playhead_test.c',
  ),
}
