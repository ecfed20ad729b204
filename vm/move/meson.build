sources += files(
  'opcodes.c',
)
