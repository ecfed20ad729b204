sources += files(
  'limits.c',
  'max_gas.c',
  'what_if.c',
)
