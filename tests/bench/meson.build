executable('bench-sim',
  'actors.c',
  'art.c',
  'balls.c',
  'bullets.c',
  'harness.c',
  'main.c',
  'maps.c',
  'match.c',
  'orbs.c',
  'paths.c',
  'ring.c',
  'shots.c',
  'sight.c',
  'survivors.c',
  'terrain.c',
  c_args: test_arguments,
  dependencies: [plain, server],
)

executable('bench-chasers', 'chasers.c', 'harness.c', dependencies: sim)
executable('bench-write', 'harness.c', 'write.c', dependencies: host)
executable('bench-read', 'read.c', dependencies: host)

executable('bench-predict',
  '../client/core/predict/pilots.c',
  '../client/core/predict/remote.c',
  '../client/core/predict/trial.c',
  'predict.c',
  'predict_abilities.c',
  'predict_contact.c',
  c_args: test_arguments,
  dependencies: [server, client],
)
