sim_sources = files(
  'version.c',
)

sim_library = static_library('orrery-sim', sim_sources,
  c_args: '-DORRERY_VERSION="@0@"'.format(meson.project_version()),
  include_directories: root,
  dependencies: [libm, chipmunk, xxhash],
  gnu_symbol_visibility: 'hidden',
)

sim = declare_dependency(link_with: sim_library, include_directories: root, dependencies: [libm, chipmunk, xxhash])
