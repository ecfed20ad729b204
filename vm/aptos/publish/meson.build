sources += files(
  'admission.c',
  'attributes.c',
  'build_folder.c',
  'build_info.c',
  'metadata.c',
  'metadata_cache.c',
  'package_files.c',
  'publish.c',
  'publish_transaction.c',
  'registry.c',
  'relocate.c',
  'source_match.c',
)
libraries += dependency('zlib')
