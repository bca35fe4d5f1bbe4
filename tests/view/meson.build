suites += {
  'name': 'view-stage',
  'sources': files('effects.c', 'particles.c', 'playhead.c', 'rock.c'),
  'dependencies': [view_stage],
}

if have_graphics
  suites += {
    'name': 'view',
    'sources': files('flying.c', 'pictures.c', 'program.c', 'seat.c', 'smoothness.c', 'watching.c'),
    'dependencies': [view],
    'programs': [orrery, orrery_view],
  }
endif
