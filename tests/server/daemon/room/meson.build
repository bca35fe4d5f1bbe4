program_targets += shared_module('stick', 'stick.c', override_options: ['b_sanitize=none'])

suites += {
  'name': 'room',
  'sources': files(
    'answers_test.c',
    'names_test.c',
    'neighbours_test.c',
    'playback_test.c',
    'players_test.c',
    'restart_test.c',
    'rooms_test.c',
    'threads_test.c',
    'timing_test.c',
  ),
}
