suites += {
  'name': 'daemon',
  'sources': files(
    'bad_clients.c',
    'control.c',
    'end_to_end.c',
    'guest.c',
    'lifecycle.c',
    'playback.c',
    'players.c',
    'reload.c',
    'rooms.c',
    'timing.c',
  ),
  'dependencies': [server, client],
  'programs': [orrery],
}
