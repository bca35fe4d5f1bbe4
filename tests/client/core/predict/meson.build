suites += {
  'name': 'predict',
  'sources': files(
    'abilities_test.c',
    'conformance_test.c',
    'contact_test.c',
    'corner_test.c',
    'fixture.c',
    'pilots.c',
    'playhead_test.c',
    'prediction_test.c',
    'programs_test.c',
    'remote.c',
    'trial.c',
  ),
}
