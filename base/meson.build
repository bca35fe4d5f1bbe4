base_library = static_library('base',
  'buffer.c',
  'error.c',
  'maths.c',
  'memory.c',
  'nearest.c',
  'text.c',
  'utf8.c',
  include_directories: root,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
)

base = declare_dependency(link_with: base_library, include_directories: root, dependencies: libm)
