cli_sources += files(
  'cache.c',
  'replay.c',
  'rerun.c',
  'session.c',
  'workspace.c',
)
