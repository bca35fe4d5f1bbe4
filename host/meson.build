host_sources = files(
  'file.c',
  'file_folder.c',
  'address.c',
  'flags.c',
  'flags_complete.c',
  'flags_help.c',
  'flags_main.c',
  'headroom.c',
  'ip.c',
  'output.c',
  'player_name.c',
  'secret.c',
  'timeline.c',
  'watch.c',
)

host = declare_dependency(
  link_with: static_library('host', host_sources, dependencies: [proto, libuv, unistring]),
  dependencies: [proto, libuv, unistring],
)
