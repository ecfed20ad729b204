fault_tests = [
  'limits',
  'storage',
]

foreach name : fault_tests
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', 'child.c', dependencies: test_dep),
    suite: 'faults',
    depends: movegas,
    kwargs: test_settings,
  )
endforeach

wrapped = [wrap_allocators, '-Wl,--wrap=strdup,--wrap=strndup']
foreach name : ['take', 'array', 'copy', 'text', 'string', 'format']
  wrapped += '-Wl,--wrap=arena_' + name
endforeach

# Apple's linker cannot wrap a function.
if cc.has_link_argument(wrap_allocators)
  test(
    'allocation',
    executable(
      'test_allocation',
      'test_allocation.c',
      'pieces.c',
      link_args: wrapped,
      dependencies: test_dep,
    ),
    suite: 'faults',
    kwargs: test_settings,
  )
endif
