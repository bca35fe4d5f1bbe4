client = declare_dependency(
  link_with: [
    static_library('client', 'link/file_cache.c', 'link/guest_file.c', 'link/link.c', 'link/options.c', 'link/room_query.c',
      dependencies: host,
    ),
    client_library,
  ],
  dependencies: [host, threads],
)

orrery_client = executable('orrery-client',
  'cli/lag.c',
  'cli/load_generator.c',
  'cli/main.c',
  'cli/rooms.c',
  'cli/swarm.c',
  'cli/view_json.c',
  'cli/watch.c',
  dependencies: client,
  install: true,
)

subdir('godot')
subdir('view')
if have_graphics
  orrery_view = executable('orrery-view',
    'view/clip.c',
    'view/cue.c',
    'view/main.c',
    'view/replay_server.c',
    dependencies: view,
    install: true,
  )
endif
