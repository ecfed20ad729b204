sources += files(
  'entry_calls.c',
  'expectation.c',
  'lexer.c',
  'logs.c',
  'names.c',
  'outline.c',
  'plan.c',
  'runner.c',
  'spread.c',
  'stopwatch.c',
  'suite.c',
)
