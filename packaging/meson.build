# What `meson install` adds to the programs. See docs/deploying.md.

exports = meson.current_source_dir() / 'exports.map'
shared = shared_library('orrery',
  link_whole: sim_library,
  link_with: base_library,
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  dependencies: [libm, chipmunk, xxhash],
  version: meson.project_version(),
  install: true,
)

# Visibility means nothing in an archive. Linked into one object, internal names can be made local, and so cannot clash
# with an embedder's.
prelinked = custom_target('prelinked.o',
  input: [sim_library, base_library],
  output: 'prelinked.o',
  command: [
    cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive', '@INPUT0@', '-Wl,--no-whole-archive',
    '@INPUT1@',
    # objcopy needs machine code, not the bytecode of link-time optimisation.
    cc.get_id() == 'gcc' ? ['-flinker-output=nolto-rel'] : [],
    get_option('b_lto') ? ['-flto'] : [],
  ],
)
localised = custom_target('orrery.o',
  input: prelinked,
  output: 'orrery.o',
  command: [find_program('objcopy'), '--wildcard', '--keep-global-symbol=orr_*', '@INPUT@', '@OUTPUT@'],
)
static = static_library('orrery', localised, link_language: 'c', install: true)

# One file, so that an embedder needs no other.
header = custom_target('orrery.h',
  input: ['../sim/orrery.h', '../base/types.h'],
  output: 'orrery.h',
  command: [find_program('sed'), '-e', '/^#include "base.types.h"/{r @INPUT1@', '-e', 'd}', '@INPUT0@'],
  capture: true,
  install: true,
  install_dir: get_option('includedir'),
)
import('pkgconfig').generate(shared,
  description: 'The deterministic simulation of the Orrery game server',
  libraries_private: [chipmunk, '-lxxhash', libm],
)

client_exports = meson.current_source_dir() / 'client-exports.map'
client_shared = shared_library('orrery-client', core_needs,
  link_whole: client_library,
  link_args: '-Wl,--version-script=' + client_exports,
  link_depends: client_exports,
  include_directories: root,
  dependencies: libm,
  # Clang leaves a sanitizer's functions for the program to bring.
  override_options: get_option('b_sanitize') == 'none' ? ['b_lundef=true'] : [],
  version: meson.project_version(),
  install: true,
)
install_headers(core_headers)
import('pkgconfig').generate(
  name: 'orrery-client',
  description: 'A client for the Orrery game server, with prediction and without sockets',
  libraries: ['-L${libdir}', '-lorrery-client'],
)

programs = {'orrery': orrery, 'orrery-client': orrery_client}
if have_graphics
  programs += {'orrery-view': orrery_view}
endif

data = get_option('datadir')
program_targets = []
foreach name, program : programs
  program_targets += program
  install_data('completion.bash', rename: name, install_dir: data / 'bash-completion/completions')
  install_data('completion.fish', rename: name + '.fish', install_dir: data / 'fish/vendor_completions.d')
  if meson.can_run_host_binaries()
    custom_target(name + '.1',
      output: name + '.1',
      command: [program, '--help=man'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
endforeach
install_data('completion.zsh', rename: '_orrery', install_dir: data / 'zsh/site-functions')

# Laid out as in the source, so that the manual's links and the presets' "$schema" hold.
manual = data / 'doc/orrery'
install_subdir('../configs', install_dir: data / 'orrery', strip_directory: true)
install_subdir('../docs', install_dir: manual)
install_subdir('../examples', install_dir: manual, exclude_directories: '__pycache__')
install_data('../scripts/director.py', install_dir: manual / 'scripts', install_mode: 'rwxr-xr-x')
install_symlink('configs', pointing_to: '../../orrery', install_dir: manual)
install_symlink('modes', pointing_to: '../../orrery/modes', install_dir: manual)
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: manual)
install_data('../client/web/lib/README.md', install_dir: manual / 'client/web/lib')
install_data('../client/csharp/README.md', install_dir: manual / 'client/csharp')

# What `npm pack` makes, without Node.
custom_target('orrery-client.tgz',
  input: [
    core_module, core_types, inline_module, library_files, '../client/web/lib/orrery-client.d.ts',
    '../client/web/lib/package.json', '../client/web/lib/README.md', '../LICENSE',
  ],
  output: 'orrery-client.tgz',
  command: [
    find_program('tar'), '--absolute-names', '--transform=s,.*/,package/,', '--owner=0', '--group=0', '--mtime=2000-01-01Z',
    '-czf', '@OUTPUT@', '@INPUT@',
  ],
  install: true,
  install_dir: data / 'orrery',
)

alias_target('programs', program_targets)
alias_target('client-shared', client_shared)
alias_target('library', header, shared, static, client_shared)

# Also gives the linter its compile command.
executable('embed', '../examples/embed.c', header, link_with: shared)
executable('fly', '../examples/fly.c', include_directories: '../client/core', link_with: client_shared, dependencies: libm)
