suites += {
  'name': 'configs',
  'sources': files(
    'deploy_test.c',
  ),
}
