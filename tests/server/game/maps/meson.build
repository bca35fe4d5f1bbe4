suites += {'name': 'maps', 'sources': files('forms_test.c', 'serving_test.c', 'trace_test.c'), 'dependencies': [server]}
