cli_sources += files(
  'account.c',
  'annotate.c',
  'config.c',
  'keys.c',
  'multisig.c',
  'names.c',
  'profiling.c',
  'run.c',
  'run_script.c',
  'transact.c',
  'transaction_options.c',
  'view.c',
)
