sources += files(
  'call_meter.c',
  'declarations.c',
  'entry_calls.c',
  'expectation.c',
  'logs.c',
  'names.c',
  'plan.c',
  'runner.c',
  'spread.c',
  'suite.c',
)
