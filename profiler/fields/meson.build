sources += files(
  'explainer.c',
  'key_text.c',
  'members.c',
  'objects.c',
  'splitter.c',
)
