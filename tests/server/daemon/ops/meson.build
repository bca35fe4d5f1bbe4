suites += {
  'name': 'ops',
  'sources': files(
    'agones_test.c',
    'logger_test.c',
    'metrics_test.c',
    'reservations_test.c',
    'supervisor_test.c',
  ),
}
