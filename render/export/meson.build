sources += files(
  'batch_json.c',
  'csv.c',
  'findings.c',
  'gate_export.c',
  'items_json.c',
  'junit.c',
  'log_findings.c',
  'pprof.c',
  'report_json.c',
  'sarif.c',
  'stacks.c',
)
