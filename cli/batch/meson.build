cli_sources += files(
  'batch.c',
  'batch_result.c',
  'collection.c',
  'diff.c',
  'gate.c',
  'gate_report.c',
  'merge.c',
  'outputs.c',
)
