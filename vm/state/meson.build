sources += files(
  'builtin_cache.c',
  'database.c',
  'fingerprint.c',
  'fork.c',
  'genesis.c',
  'history/case_file.c',
  'history/committed.c',
  'history/ledger.c',
  'history/record.c',
  'key.c',
  'listing.c',
  'node/account.c',
  'node/ask.c',
  'node/cache.c',
  'node/cache_records.c',
  'node/cache_values.c',
  'node/client.c',
  'node/curl.c',
  'node/endpoint.c',
  'node/history.c',
  'node/http.c',
  'node/judge.c',
  'node/values.c',
  'record.c',
  'session/aptos_cli.c',
  'session/file.c',
  'session/history.c',
  'session/state.c',
  'slot_map.c',
  'state.c',
)

# libcurl is not linked: node/curl.c loads it when it is first used, by the name that a linker
# would have recorded.
curl = dependency('libcurl', version: '>= 7.77')
if host_machine.system() == 'darwin'
  curl_name = 'libcurl.4.dylib'
else
  curl_file = curl.get_variable(pkgconfig: 'libdir') / 'libcurl.so'
  curl_facts = run_command(find_program('objdump'), '-p', curl_file, check: true).stdout()
  curl_name = curl_facts.split('SONAME')[1].split()[0]
endif
configure_file(output: 'curl_name.h', configuration: {'CURL_LIBRARY_NAME': '"@0@"'.format(curl_name)})

libraries += [
  dependency('sqlite3', version: '>= 3.35'),
  dependency('zlib'),
  curl.partial_dependency(compile_args: true, includes: true),
  cc.find_library('dl', required: false),
]
