suites += {
  'name': 'predict',
  'sources': files(
    'conformance_test.c',
    'pilots.c',
    'playhead_test.c',
    'prediction_test.c',
    'programs_test.c',
    'trial.c',
  ),
}
