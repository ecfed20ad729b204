sources += files(
  'arena.c',
  'bcs.c',
  'buffer.c',
  'error.c',
  'hex.c',
  'library.c',
)
