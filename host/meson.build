host_sources = files(
  'flags.c',
)

host = declare_dependency(
  link_with: static_library('host', host_sources, dependencies: [proto, libuv]),
  dependencies: [proto, libuv],
)
