cli_sources += files(
  'compile.c',
  'publish.c',
  'send.c',
  'test.c',
)
