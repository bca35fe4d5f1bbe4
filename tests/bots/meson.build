suites += {
  'name': 'bots',
  'sources': files(
    'crew.c',
    'flight.c',
    'play.c',
  ),
  'dependencies': [server],
}
