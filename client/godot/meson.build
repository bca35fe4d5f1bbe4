# Godot's extension. scripts/build-kits makes the add-on that holds it, for each platform.
godot_api = custom_target('godot_api.inc',
  input: core_headers,
  output: 'godot_api.inc',
  command: [find_program('../../scripts/bindings_godot.py'), clang, '@INPUT@'],
  depend_files: '../../scripts/bindings.py',
  capture: true,
)
shared_module('orrery-godot', 'engine.c', 'extension.c', 'mesh.c', 'records.c', godot_api, core_needs,
  link_with: client_library,
  include_directories: root,
  dependencies: libm,
)
