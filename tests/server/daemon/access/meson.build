suites += {
  'name': 'access',
  'sources': files(
    'gate_test.c',
    'seats_test.c',
  ),
}
