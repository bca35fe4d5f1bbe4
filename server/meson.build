# The tools call the daemon, and both call the game.
server_sources = []
subdir('game')
subdir('daemon')
subdir('tools')

server_sources += custom_target('web_files.c',
  input: web_files,
  output: 'web_files.c',
  command: [find_program('../scripts/embed'), 'client/web', '@INPUT@'],
  capture: true,
)

server_needs = [
  host,
  lua,
  expat,
  libpng,
  zlib,
  zstd,
  sodium,
  sqlite,
  threads,
  microhttpd,
  gnutls,
  wslay,
  liburing,
]

server = declare_dependency(
  link_with: static_library('server', server_sources,
    dependencies: server_needs,
    c_args: '-DSHIPPED_MODES="../@0@/orrery/modes"'.format(get_option('datadir')),
  ),
  dependencies: server_needs,
)

orrery = executable('orrery', 'main.c', dependencies: server, install: true)
executable('orrery-reference', 'tools/reference/main.c', 'tools/reference/mode_api.c',
  dependencies: server,
  build_by_default: false,
)
