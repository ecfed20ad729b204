sources += files(
  'accounts.c',
  'builtin.c',
  'calls.c',
  'chain.c',
  'change_set.c',
  'environment.c',
  'fees.c',
  'flow.c',
  'framework.c',
  'genesis.c',
  'groups.c',
  'multisig.c',
  'parameters.c',
  'result.c',
  'rules.c',
  'run.c',
  'schedule.c',
  'schedule_file.c',
  'stage.c',
  'status.c',
  'validation.c',
  'value_json.c',
)
libraries += cc.find_library('dl', required: false)

subdir('natives')
subdir('transaction')
subdir('publish')
subdir('inspect')
