cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# Each suite lists its programs: NAME stands for test_NAME.c.
subdir('unit')
subdir('natives')
subdir('fuzz')
subdir('faults')
subdir('e2e')
subdir('browser')
subdir('conformance')
subdir('bench')
