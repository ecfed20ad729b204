sources += files(
  'arena.c',
  'bcs.c',
  'buffer.c',
  'error.c',
  'file.c',
  'hex.c',
  'library.c',
)
