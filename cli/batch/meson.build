cli_sources += files(
  'batch.c',
  'batch_result.c',
  'diff.c',
  'gate.c',
  'merge.c',
)
