sources += files(
  'attach.c',
  'recorder.c',
  'summary.c',
  'trace_values.c',
  'trace_writer.c',
)
