sources += files(
  'accounts.c',
  'builtin.c',
  'calls.c',
  'chain.c',
  'environment.c',
  'fees.c',
  'flow.c',
  'framework.c',
  'genesis.c',
  'groups.c',
  'ledger.c',
  'multisig.c',
  'result.c',
  'rules.c',
  'run.c',
  'schedule.c',
  'session.c',
  'status.c',
  'terms.c',
  'validation.c',
  'value_json.c',
)
libraries += cc.find_library('dl', required: false)

subdir('natives')
subdir('transaction')
subdir('publish')
subdir('testing')
