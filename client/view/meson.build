graphics = []
have_graphics = true
foreach name, version : {
  'sdl2': '>= 2.0.22', 'SDL2_ttf': '>= 2.0.18', 'SDL2_image': '>= 2', 'SDL2_mixer': '>= 2.0.2',
  'fontconfig': '>= 2', 'fribidi': '>= 1',
}
  graphics += dependency(name, version: version, required: get_option('viewer'), include_type: 'system')
  have_graphics = have_graphics and graphics[-1].found()
endforeach

if have_graphics
  view = declare_dependency(
    link_with: static_library('view',
      'controls.c',
      'hud/banner.c',
      'hud/buttons.c',
      'hud/chat.c',
      'hud/feed.c',
      'hud/figures.c',
      'hud/gauges.c',
      'hud/hud.c',
      'hud/labels.c',
      'hud/scores.c',
      'hud/widgets.c',
      'hud/words.c',
      'paint/assets.c',
      'paint/bidi.c',
      'paint/canvas.c',
      'paint/fonts.c',
      'paint/mixer.c',
      'paint/painter.c',
      'room_picker.c',
      'spectator.c',
      'viewer.c',
      dependencies: [client, graphics],
    ),
    dependencies: [client, graphics],
  )
endif
