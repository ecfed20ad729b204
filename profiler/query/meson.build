sources += files(
  'advice.c',
  'listing.c',
  'names.c',
  'pattern.c',
  'query.c',
  'tabulate.c',
  'top.c',
)
libraries += dependency('libpcre2-8')
