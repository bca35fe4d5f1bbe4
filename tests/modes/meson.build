suites += {
  'name': 'modes',
  'sources': files('games_test.c'),
}
