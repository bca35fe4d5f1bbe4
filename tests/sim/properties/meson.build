suites += {
  'name': 'properties',
  'sources': files(
    'abilities_test.c',
    'actors_test.c',
    'chaos.c',
    'hash_test.c',
    'hits_test.c',
    'invariants_test.c',
    'isolation_test.c',
    'orbs_test.c',
    'reference_test.c',
    'terrain_test.c',
    'tiles_test.c',
    'validators_test.c',
    'views_test.c',
  ),
  'dependencies': [plain],
}
