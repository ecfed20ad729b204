sources += files(
  'fill.c',
  'local_names.c',
  'sources.c',
)
