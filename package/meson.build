sources += files(
  'build_folder.c',
  'build_info.c',
  'lexer.c',
  'move_source.c',
  'package_files.c',
  'registry.c',
  'relocate.c',
  'source_map.c',
  'source_match.c',
)

libraries += dependency('zlib')
