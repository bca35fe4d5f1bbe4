suites += {
  'name': 'mode',
  'sources': files('api_test.c', 'crashes_test.c', 'game.c', 'logs_test.c', 'mistakes_test.c', 'repeat_test.c', 'results_test.c', 'serving_test.c', 'settings_test.c'),
}
