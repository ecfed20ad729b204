conformance_tests = [
  'packages',
  'networks',
  'oracles',
  'releases',
  'source_maps',
  'corpus_bytecode',
]

foreach name : conformance_tests
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: 'conformance',
    depends: movegas,
    kwargs: test_settings,
  )
endforeach

subdir('recorded')
