watched_allocator = declare_dependency(link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc')

suites += {
  'name': 'rules',
  'sources': files(
    'allocation.c',
    'asteroids.c',
    'brawl.c',
    'combat.c',
    'debris.c',
    'emitters.c',
    'levels.c',
    'merging.c',
    'orbs.c',
    'refusals.c',
    'ring.c',
    'rounds.c',
    'saving.c',
    'ships.c',
    'terrain.c',
    'world.c',
  ),
  'dependencies': [watched_allocator],
}
