suites += {
  'name': 'mode',
  'sources': files('api_test.c', 'game.c', 'logs_test.c', 'mistakes_test.c', 'repeat_test.c', 'settings_test.c'),
}
