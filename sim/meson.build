sim_sources = files(
  'abi.c',
  'commands.c',
  'config.c',
  'equality.c',
  'hash.c',
  'kinds/round.c',
  'registry.c',
  'saved.c',
  'state/events.c',
  'state/pool.c',
  'state/rows.c',
  'step.c',
  'support/grid.c',
  'support/refusal.c',
  'support/sorter.c',
  'systems/asteroids/asteroids.c',
  'systems/asteroids/impact.c',
  'systems/asteroids/paths.c',
  'systems/asteroids/rounded.c',
  'systems/asteroids/supply.c',
  'systems/bullets.c',
  'systems/bursts.c',
  'systems/compression.c',
  'systems/contacts.c',
  'systems/hits.c',
  'systems/orbs/merge.c',
  'systems/orbs/merge_tree.c',
  'systems/orbs/motion.c',
  'systems/orbs/orbs.c',
  'systems/ring/index.c',
  'systems/ring/ring.c',
  'systems/round.c',
  'systems/ships/flight.c',
  'systems/ships/life.c',
  'systems/ships/motion.c',
  'systems/ships/roster.c',
  'systems/terrain/cover.c',
  'systems/terrain/hull.c',
  'systems/terrain/index.c',
  'systems/terrain/layout.c',
  'systems/terrain/mover.c',
  'systems/terrain/outline.c',
  'systems/terrain/placement.c',
  'systems/terrain/shape.c',
  'systems/terrain/terrain.c',
  'tables/emitters.c',
  'tables/field.c',
  'tuning.c',
  'version.c',
  'view.c',
  'world.c',
)

# Each row of the list of kinds names its file.
foreach row : import('fs').read('tables/kinds.def').split('
')
  if row.startswith('KIND(') or row.startswith('DEADLY_KIND(')
    sim_sources += files('kinds' / row.split(', ')[1].split(')')[0] + '.c')
  endif
endforeach

sim_library = static_library('orrery-sim', sim_sources,
  c_args: '-DORRERY_VERSION="@0@"'.format(meson.project_version()),
  include_directories: root,
  dependencies: [base, chipmunk, xxhash],
  gnu_symbol_visibility: 'hidden',
)

sim = declare_dependency(link_with: sim_library, include_directories: root, dependencies: [base, chipmunk, xxhash])
