server_sources = files(
  'access/gate.c',
  'access/seats.c',
  'access/ticket.c',
  'bots/crew.c',
  'bots/gunnery.c',
  'bots/helm.c',
  'bots/pilot.c',
  'bots/sight.c',
  'cli/health.c',
  'cli/config.c',
  'cli/program.c',
  'cli/run.c',
  'cli/test.c',
  'cli/world_options.c',
  'http/http.c',
  'http/origin.c',
  'http/routes.c',
  'http/websocket.c',
  'offline/judge.c',
  'offline/match.c',
  'offline/survey.c',
  'ops/agones.c',
  'ops/fetch.c',
  'ops/logger.c',
  'ops/metrics.c',
  'ops/systemd.c',
  'ops/thread.c',
  'replay/cursor.c',
  'replay/log_file.c',
  'replay/player.c',
  'replay/writer.c',
  'report/junit.c',
  'report/report.c',
  'settings/schema.c',
  'settings/server_table.c',
  'settings/settings.c',
  'store/archive.c',
  'store/kept_settings.c',
  'store/layout.c',
  'store/recorder.c',
  'store/resume.c',
  'store/retention.c',
  'store/store.c',
  'store/worker.c',
)

server_sources += custom_target('web_files.c',
  input: web_files,
  output: 'web_files.c',
  command: [find_program('../scripts/embed'), web_folder, '@INPUT@'],
  capture: true,
)

server_needs = [
  host,
  sodium,
  threads,
  websockets,
]

server = declare_dependency(
  link_with: static_library('server', server_sources, dependencies: server_needs),
  dependencies: server_needs,
)

orrery = executable('orrery', 'main.c', dependencies: server, install: true)
executable('orrery-reference', 'reference/main.c', dependencies: server, build_by_default: false)
