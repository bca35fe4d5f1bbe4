suites += {
  'name': 'json',
  'sources': files('dump.c', 'file.c', 'reader.c', 'script.c', 'settings.c', 'writer.c'),
  'dependencies': [server],
}
