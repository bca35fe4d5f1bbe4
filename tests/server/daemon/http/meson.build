program_targets += shared_module('slow-loop', 'slow_loop.c', override_options: ['b_sanitize=none'])
program_targets += shared_module('forbid', 'forbid.c', override_options: ['b_sanitize=none'])

suites += {
  'name': 'http',
  'sources': files(
    'crowd_test.c',
    'http_test.c',
    'origin_test.c',
    'stock_clients_test.c',
    'websocket_test.c',
  ),
}
