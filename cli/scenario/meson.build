cli_sources += files(
  'growth_gate.c',
  'scenario.c',
)
