suites += {
  'name': 'cli',
  'sources': files('config.c', 'expect.c', 'help.c', 'run.c'),
  'dependencies': [server],
  'programs': [orrery, orrery_client],
}
