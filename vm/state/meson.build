sources += files(
  'key.c',
)
