suites += {
  'name': 'access',
  'sources': files(
    'addresses_test.c',
    'gate_test.c',
    'seats_test.c',
    'secrecy_test.c',
  ),
}
