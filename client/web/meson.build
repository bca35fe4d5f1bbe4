# What `orrery serve` embeds, and serves under these paths.
web_folder = meson.current_source_dir()
web_files = files(
  'index.html',
)
