sources += files(
  'abi.c',
  'changes.c',
  'decode.c',
  'inspector.c',
  'notation.c',
  'payload.c',
  'types.c',
)
