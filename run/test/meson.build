sources += files(
  'call_meter.c',
  'expectation.c',
  'logs.c',
  'plan.c',
  'runner.c',
  'suite.c',
)
sources += files('../../vm/aptos/testing/entry_calls.c', '../../vm/aptos/testing/test_vm.c')
