suites += {
  'name': 'wire',
  'sources': files(
    'address.c',
    'frame.c',
    'link.c',
    'mirror.c',
    'pack.c',
    'programs.c',
    'request.c',
    'rig.c',
    'stream.c',
    'sync.c',
  ),
  'dependencies': [server, client],
  'programs': [orrery, orrery_client],
}
