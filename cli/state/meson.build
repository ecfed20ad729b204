cli_sources += files(
  'cache.c',
  'replay.c',
  'rerun.c',
  'session.c',
  'view_resource.c',
  'workspace.c',
)
