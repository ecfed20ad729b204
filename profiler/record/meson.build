sources += files(
  'recorder.c',
  'summary.c',
  'trace_writer.c',
)
