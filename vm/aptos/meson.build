sources += files(
  'accounts.c',
  'builtin.c',
  'calls.c',
  'chain.c',
  'change_set.c',
  'charged.c',
  'environment.c',
  'fees.c',
  'flow.c',
  'framework.c',
  'genesis.c',
  'groups.c',
  'high_limits.c',
  'inferred.c',
  'multisig.c',
  'network.c',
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

# The cached state of the built-in chain is made again when one of these files changes.
sources += custom_target(
  output: 'genesis_checksum.h',
  input: ['builtin.c', 'genesis.c', 'rules.h', 'schedule.def', 'schedule.h'],
  command: [
    'sh',
    '-c',
    'echo "#define GENESIS_CHECKSUM $(cat "$@" | cksum | cut -d " " -f 1)U"',
    'sh',
    '@INPUT@',
  ],
  capture: true,
)
libraries += cc.find_library('dl', required: false)

subdir('natives')
subdir('transaction')
subdir('publish')
subdir('inspect')
subdir('testing')
