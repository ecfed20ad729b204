sources += files(
  'committed.c',
  'database.c',
  'fork.c',
  'genesis.c',
  'key.c',
  'node/ask.c',
  'node/cache.c',
  'node/client.c',
  'node/curl.c',
  'node/endpoint.c',
  'node/history.c',
  'node/http.c',
  'node/values.c',
  'record.c',
  'session.c',
  'slot_map.c',
  'state.c',
)

# Only libcurl's headers are needed here: node/curl.c loads the library when it is first used.
libraries += [
  dependency('sqlite3', version: '>= 3.35'),
  dependency('libcurl', version: '>= 7.66').partial_dependency(compile_args: true, includes: true),
  cc.find_library('dl', required: false),
]
