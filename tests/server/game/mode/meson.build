suites += {
  'name': 'mode',
  'sources': files('api_test.c', 'chat_test.c', 'person.c', 'think_test.c', 'watching_test.c', 'editing_test.c', 'crashes_test.c', 'game.c', 'libraries_test.c', 'logs_test.c', 'mistakes_test.c', 'repeat_test.c', 'results_test.c', 'saved_test.c', 'serving_test.c', 'settings_test.c', 'standard_test.c', 'undo_test.c', 'played.c', 'variables_test.c'),
  'dependencies': [server, lua],
}
