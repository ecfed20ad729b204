sources += files(
  'batch_json.c',
  'csv.c',
  'junit.c',
  'pprof.c',
  'report_json.c',
  'stacks.c',
)
