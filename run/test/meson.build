sources += files(
  'call_meter.c',
  'expectation.c',
  'logs.c',
  'plan.c',
  'runner.c',
  'suite.c',
)
