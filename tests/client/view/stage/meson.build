suites += {
  'name': 'view-stage',
  'sources': files(
    'effects_test.c',
    'particles_test.c',
    'rock_test.c',
  ),
  'dependencies': [view_stage],
}
