suites += {
  'name': 'cli',
  'sources': files('config.c', 'expect.c', 'run.c'),
  'dependencies': [server],
  'programs': [orrery],
}
