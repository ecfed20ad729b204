cli_sources += files(
  'annotate.c',
  'config.c',
  'keys.c',
  'profiling.c',
  'run.c',
  'run_script.c',
  'transact.c',
  'transaction_options.c',
  'view.c',
)
