sim_sources = files(
  'base/alloc.c',
  'base/grid.c',
  'base/maths.c',
  'base/sorter.c',
  'base/text.c',
  'tables/commands.c',
  'tables/config.c',
  'tables/emitters.c',
  'tables/events.c',
  'tables/field.c',
  'tables/tunables.c',
  'version.c',
)

sim_library = static_library('orrery-sim', sim_sources,
  c_args: '-DORRERY_VERSION="@0@"'.format(meson.project_version()),
  include_directories: root,
  dependencies: [libm, chipmunk, xxhash],
  gnu_symbol_visibility: 'hidden',
)

sim = declare_dependency(link_with: sim_library, include_directories: root, dependencies: [libm, chipmunk, xxhash])
