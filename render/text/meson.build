sources += files(
  'annotations.c',
  'diff.c',
  'gate.c',
  'listing.c',
  'markdown.c',
  'reprice.c',
  'terminal.c',
  'tests.c',
)
