test(
  'recorded',
  executable(
    'test_recorded',
    'network.c',
    'record.c',
    'request.c',
    'test_recorded.c',
    'undo.c',
    'values.c',
    dependencies: test_dep,
  ),
  suite: 'conformance',
  kwargs: test_settings,
)
