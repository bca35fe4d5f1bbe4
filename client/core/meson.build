# The client core. It is liborrery-client, and the WebAssembly of client/web/lib.
core_headers = files('orrery_client.h', 'picture/orrery_picture.h')

core_sources = files(
  'backlog.c',
  'client.c',
  'replay.c',
  'view.c',
  'mirror/event_reader.c',
  'mirror/labels.c',
  'mirror/mirror.c',
  'mirror/scene.c',
  'mirror/summary.c',
  'picture/actors.c',
  'picture/effects.c',
  'picture/frame.c',
  'picture/hitboxes.c',
  'picture/minimap.c',
  'picture/particles.c',
  'picture/pen.c',
  'picture/picture.c',
  'picture/ring.c',
  'picture/rock_mesh.c',
  'picture/rocks.c',
  'picture/ships.c',
  'picture/sky.c',
  'picture/stamps.c',
  'picture/terrain.c',
  'predict/forecast.c',
  'predict/input_clock.c',
  'predict/playhead.c',
  'predict/predictor.c',
  'predict/window.c',
)

# All that it takes from below. Both builds link just these and libc, and fail if it comes to need more.
core_needs = step_sources + files(
  '../../base/buffer.c',
  '../../base/error.c',
  '../../base/maths.c',
  '../../base/memory.c',
  '../../base/utf8.c',
  '../../proto/pack/pack.c',
  '../../proto/pack/parse.c',
  '../../proto/pack/unpack.c',
  '../../proto/wire/entity.c',
  '../../proto/wire/frame.c',
  '../../proto/wire/hud.c',
  '../../proto/wire/message.c',
  '../../proto/wire/motion.c',
  '../../proto/wire/own.c',
  '../../sim/layouts.c',
  '../../sim/systems/asteroids/mesh.c',
)

client_library = static_library('client-library', core_sources, c_args: '-DORRC_BUILDING', include_directories: root)
