suites += {
  'name': 'picture',
  'sources': files('art_test.c', 'bodies_test.c', 'darkness_test.c',
    'effects_test.c', 'picture_test.c', 'rocks_test.c', 'scene.c', 'tiles_test.c'),
  'dependencies': [client],
}
