suites += {
  'name': 'log',
  'sources': files('damage.c', 'diff.c', 'edit.c', 'match.c', 'size.c', 'verify.c', 'what_if.c'),
  'dependencies': [server],
  'programs': [orrery],
}
