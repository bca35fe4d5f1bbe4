server_sources = files(
  'bots/crew.c',
  'bots/gunnery.c',
  'bots/helm.c',
  'bots/pilot.c',
  'bots/sight.c',
  'cli/program.c',
  'replay/cursor.c',
  'replay/log_file.c',
  'replay/player.c',
  'replay/writer.c',
  'report/junit.c',
  'report/report.c',
  'settings/server_table.c',
)

server_needs = [
  host,
  sodium,
  threads,
]

server = declare_dependency(
  link_with: static_library('server', server_sources, dependencies: server_needs),
  dependencies: server_needs,
)

orrery = executable('orrery', 'main.c', dependencies: server, install: true)
