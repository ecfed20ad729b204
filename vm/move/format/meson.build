sources += files(
  'bytecode.c',
  'code.c',
  'foreign.c',
  'identifiers.c',
  'module.c',
  'reader.c',
  'rows.c',
  'text.c',
)
