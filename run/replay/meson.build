sources += files(
  'case.c',
  'compare.c',
  'events.c',
  'find.c',
  'writes.c',
)
