suites += {
  'name': 'replay',
  'sources': files(
    'damage_test.c',
    'diff_test.c',
    'edit_test.c',
    'recording.c',
    'report_test.c',
    'size_test.c',
    'verify_test.c',
    'what_if_test.c',
  ),
}
