# The one step for a player, which the client core links too.
step_sources = files('flight/mover.c', 'flight/shape.c', 'flight/step.c')

sim_sources = step_sources + files(
  'commands.c',
  'config.c',
  'equality.c',
  'hash.c',
  'kinds/round.c',
  'kinds/screen.c',
  'layouts.c',
  'registry.c',
  'saved.c',
  'state/events.c',
  'state/pool.c',
  'state/rows.c',
  'step.c',
  'support/grid.c',
  'support/refusal.c',
  'support/sorter.c',
  'systems/actors/actors.c',
  'systems/actors/combat.c',
  'systems/actors/crowd.c',
  'systems/actors/motion.c',
  'systems/asteroids/asteroids.c',
  'systems/asteroids/impact.c',
  'systems/asteroids/mesh.c',
  'systems/asteroids/paths.c',
  'systems/asteroids/ram.c',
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
  'systems/screen.c',
  'systems/ships/flight.c',
  'systems/ships/ids.c',
  'systems/ships/life.c',
  'systems/ships/roster.c',
  'systems/terrain/circles.c',
  'systems/terrain/cover.c',
  'systems/terrain/hull.c',
  'systems/terrain/index.c',
  'systems/terrain/layout.c',
  'systems/terrain/outline.c',
  'systems/terrain/placement.c',
  'systems/terrain/reach.c',
  'systems/terrain/terrain.c',
  'systems/zones.c',
  'tables/actor_types.c',
  'tables/emitters.c',
  'tables/field.c',
  'tables/named.c',
  'tables/params.c',
  'tuning.c',
  'validate.c',
  'version.c',
  'view.c',
  'world.c',
)

# Each row of the list of kinds names its file.
foreach row : import('fs').read('tables/kinds.def').split('\n')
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
