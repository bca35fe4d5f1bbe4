suites += {
  'name': 'scripts',
  'sources': files('layers.c', 'setup.c'),
  'dependencies': [],
}
