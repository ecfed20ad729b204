sources += files(
  'host.c',
  'run.c',
)
