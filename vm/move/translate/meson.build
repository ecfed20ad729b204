sources += files(
  'arithmetic.c',
  'calls.c',
  'emit.c',
  'locals.c',
  'operands.c',
  'structs.c',
  'translate.c',
  'values.c',
  'vectors.c',
)
