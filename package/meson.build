sources += files(
  'attributes.c',
  'build_folder.c',
  'build_info.c',
  'declarations.c',
  'dependencies.c',
  'find_packages.c',
  'function_list.c',
  'lexer.c',
  'line_ends.c',
  'manifest.c',
  'metadata.c',
  'module_order.c',
  'module_source.c',
  'names.c',
  'package_files.c',
  'registry.c',
  'relocate.c',
  'source_lines.c',
  'source_map.c',
  'staleness.c',
  'toml_walk.cpp',
)

libraries += dependency('zlib')
# toml++ is compiled in from its headers: loading its shared library would slow every start.
libraries += dependency('tomlplusplus').partial_dependency(includes: true)
