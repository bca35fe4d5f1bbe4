suites += {
  'name': 'view',
  'sources': files(
    'art_test.c',
    'bidi_test.c',
    'buttons_test.c',
    'flying_test.c',
    'hud_test.c',
    'log_test.c',
    'pictures_test.c',
    'program_test.c',
    'room_picker_test.c',
    'seat.c',
    'smoothness_test.c',
    'tiles_test.c',
    'watching_test.c',
  ),
  'dependencies': [view],
}
