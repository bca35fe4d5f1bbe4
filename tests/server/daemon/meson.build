suites += {
  'name': 'daemon',
  'sources': files(
    'bad_clients_test.c',
    'end_to_end_test.c',
    'files_test.c',
    'finding_test.c',
    'lifecycle_test.c',
    'notes_test.c',
    'order_test.c',
    'reload_test.c',
    'scarcity_test.c',
    'upgrade_test.c',
  ),
}
