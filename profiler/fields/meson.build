sources += files(
  'explainer.c',
  'key_text.c',
  'objects.c',
  'splitter.c',
)
