sources += files(
  'fill.c',
  'sources.c',
)
