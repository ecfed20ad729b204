sources += files(
  'attach.c',
  'recorder.c',
  'summary.c',
  'trace_writer.c',
)
