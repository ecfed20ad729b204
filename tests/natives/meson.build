# The rig stands in for the transaction flow, so it is linked into these programs only.
natives_rig = static_library('natives-rig', 'rig.c', dependencies: test_dep)

natives_suites = {
  'algebra': 'unit',
  'binding': 'unit',
  'context': 'unit',
  'declarations': 'conformance',
  'dispatch': 'unit',
  'format': 'unit',
  'pairing': 'unit',
  'range_proofs': 'unit',
  'signatures': 'unit',
  'stdlib': 'unit',
  'storage': 'unit',
}

foreach name, suite : natives_suites
  program = executable(
    'test_natives_' + name,
    'test_' + name + '.c',
    link_whole: natives_rig,
    dependencies: test_dep,
  )
  test('natives_' + name, program, suite: suite, kwargs: test_settings)
endforeach
