suites += {
  'name': 'scripts',
  'sources': files(
    'layers_test.c',
    'setup_test.c',
    'synthesise_test.c',
  ),
}
