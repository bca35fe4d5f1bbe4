suites += {
  'name': 'properties',
  'sources': files(
    'chaos.c',
    'hash.c',
    'hits.c',
    'invariants.c',
    'isolation.c',
    'maths.c',
    'orbs.c',
    'reference.c',
    'terrain.c',
    'views.c',
  ),
  'dependencies': [plain, server],
}
