sources += files(
  'source_lines.c',
  'sources.c',
)
