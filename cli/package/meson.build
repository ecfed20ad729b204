cli_sources += files(
  'compile.c',
  'publish.c',
  'test.c',
)
