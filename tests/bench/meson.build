executable('bench-sim',
  'actors.c',
  'bullets.c',
  'harness.c',
  'main.c',
  'match.c',
  'orbs.c',
  'ring.c',
  'terrain.c',
  dependencies: [plain, server],
)

executable('bench-write', 'harness.c', 'write.c', dependencies: host)
executable('bench-read', 'read.c', dependencies: host)
