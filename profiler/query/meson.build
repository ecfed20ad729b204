sources += files(
  'code.c',
  'fields.c',
  'listing.c',
  'names.c',
  'pattern.c',
  'query.c',
  'samples.c',
  'tabulate.c',
  'top.c',
  'tree.c',
  'usage.c',
)
libraries += dependency('libpcre2-8')

subdir('advice')
