suites += {'name': 'art', 'sources': files('load_test.c', 'stream_test.c'), 'dependencies': [server]}
