cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# These take long, so scripts/run-tests leaves them out unless it is given --full.
slow_tests = ['measured', 'node_suites', 'scenario_growth', 'viewers', 'vm_integers']

# Every test_NAME.c is a program of its folder's suite, called NAME.
subdir('unit')
subdir('natives')
subdir('fuzz')
subdir('faults')
subdir('e2e')
subdir('abi')
subdir('editors')
subdir('browser')
subdir('conformance')
subdir('bench')
