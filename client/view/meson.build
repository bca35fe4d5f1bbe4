# What needs no graphics is built, and tested, without them.
view_stage = declare_dependency(
  link_with: static_library('view-stage',
    'stage/banner.c',
    'stage/effects.c',
    'stage/lens.c',
    'stage/particles.c',
    'stage/rock.c',
    'stage/stage.c',
    'stage/standings.c',
    dependencies: client,
  ),
  dependencies: client,
)

graphics = []
have_graphics = true
foreach name, version : {
  'sdl2': '>= 2.0.22', 'SDL2_ttf': '>= 2.0.18', 'SDL2_image': '>= 2', 'fontconfig': '>= 2', 'fribidi': '>= 1',
}
  graphics += dependency(name, version: version, required: get_option('viewer'), include_type: 'system')
  have_graphics = have_graphics and graphics[-1].found()
endforeach

if have_graphics
  view = declare_dependency(
    link_with: static_library('view',
      'controls.c',
      'draw/actors.c',
      'draw/bidi.c',
      'draw/canvas.c',
      'draw/figures.c',
      'draw/flashes.c',
      'draw/fonts.c',
      'draw/gauges.c',
      'draw/labels.c',
      'draw/layout.c',
      'draw/minimap.c',
      'draw/picture.c',
      'draw/scenery.c',
      'draw/scores.c',
      'draw/ships.c',
      'draw/sky.c',
      'draw/widgets.c',
      'draw/words.c',
      'room_picker.c',
      'spectator.c',
      'viewer.c',
      dependencies: [view_stage, graphics],
    ),
    dependencies: [view_stage, graphics],
  )
endif
