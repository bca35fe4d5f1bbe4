slow_sync = shared_module('slow-sync', 'slow_sync.c', override_options: ['b_sanitize=none'])
program_targets += slow_sync

suites += {
  'name': 'store',
  'sources': files(
    'gold.c',
    'real_disk_test.c',
    'recovery_test.c',
    'saves_test.c',
    'store_test.c',
  ),
}
