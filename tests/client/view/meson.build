suites += {
  'name': 'view',
  'sources': files(
    'flying_test.c',
    'pictures_test.c',
    'program_test.c',
    'seat.c',
    'smoothness_test.c',
    'watching_test.c',
  ),
  'dependencies': [view],
}
