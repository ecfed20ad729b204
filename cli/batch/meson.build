cli_sources += files(
  'batch.c',
  'batch_result.c',
  'collection.c',
  'diff.c',
  'gate.c',
  'merge.c',
)
