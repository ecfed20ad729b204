sources += files(
  'picture.c',
  'plot.c',
  'section.c',
  'tables.c',
)
