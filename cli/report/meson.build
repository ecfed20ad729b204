cli_sources += files(
  'advice.c',
  'calls.c',
  'display.c',
  'list.c',
  'report.c',
  'reprice.c',
  'top.c',
  'trace.c',
)
