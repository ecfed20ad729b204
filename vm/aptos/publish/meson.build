sources += files(
  'admission.c',
  'attributes.c',
  'metadata.c',
  'metadata_cache.c',
  'publish.c',
)