sources += files(
  'advice.c',
  'listing.c',
  'names.c',
  'query.c',
  'tabulate.c',
  'top.c',
)
