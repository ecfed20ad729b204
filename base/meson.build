sources += files(
  'arena.c',
  'bcs.c',
  'buffer.c',
  'digest.c',
  'error.c',
  'file.c',
  'hex.c',
  'library.c',
)
libraries += dependency('nettle')
