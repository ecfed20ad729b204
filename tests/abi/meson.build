test(
  'abi',
  executable('test_abi', 'test_abi.c', c_args: client_arguments, dependencies: test_dep),
  suite: 'e2e',
  depends: shared,
  kwargs: test_settings,
)
