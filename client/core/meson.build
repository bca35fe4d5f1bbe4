# liborrery-client. It has no sockets and no clock, so it stands on proto and not on host.
core_sources = files(
  'backlog.c',
  'client.c',
  'replay.c',
  'rock_mesh.c',
  'view.c',
  'mirror/event_reader.c',
  'mirror/labels.c',
  'mirror/mirror.c',
  'mirror/scene.c',
  'mirror/summary.c',
  'predict/forecast.c',
  'predict/input_clock.c',
  'predict/playhead.c',
  'predict/predictor.c',
  'predict/window.c',
)

client_library = static_library('client-library', core_sources, dependencies: proto)
