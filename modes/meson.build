# The program finds these by name, relative to itself. A link gives the build tree the installed layout.
shipped = get_option('datadir') / 'orrery/modes'
install_subdir('.', install_dir: shipped, strip_directory: true, exclude_files: 'meson.build')
run_command('sh', '-c', 'mkdir -p "$(dirname "$2")" && ln -sfn "$1" "$2"', 'link',
  meson.current_source_dir(), meson.project_build_root() / shipped,
  check: true,
)
