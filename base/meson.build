sources += files(
  'arena.c',
  'bcs.c',
  'buffer.c',
  'decimal.c',
  'digest.c',
  'encoding.c',
  'error.c',
  'file.c',
  'hash_index.c',
  'hex.c',
  'json.c',
  'json_write.c',
  'library.c',
  'options.c',
  'text.c',
  'utf8.c',
  'yaml_walk.c',
)
libraries += dependency('nettle')
libraries += [dependency('jansson', version: '>= 2.11'), dependency('iconv')]
libraries += [dependency('yaml-0.1'), cc.find_library('unistring')]
