suites += {
  'name': 'replays',
  'sources': files('replays.c'),
  'dependencies': [],
  'programs': [orrery],
}
