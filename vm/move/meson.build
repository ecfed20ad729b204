sources += files(
  'opcodes.c',
  'tag.c',
  'tag_parse.c',
)
subdir('format')
subdir('verify')
