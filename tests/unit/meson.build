unit_tests = [
  'arguments',
  'authenticators',
  'package',
  'signed_transactions',
  'tag',
  'render',
  'render_compare',
  'render_terminal',
  'render_text',
  'batch_stats',
  'bytecode',
  'chain',
  'endurance',
  'fees',
  'move_tests',
  'links',
  'verifier',
  'advice',
  'baseline',
  'gaslog',
  'merge',
  'query',
  'sources',
  'file',
  'formats',
  'json',
  'ledger',
  'node',
  'session',
  'state',
  'vm_charges',
  'vm_differential',
  'vm_integers',
  'vm_language',
]

foreach name : unit_tests
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: 'unit',
    kwargs: test_settings,
  )
endforeach

wrap_allocators = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'
if cc.has_link_argument(wrap_allocators)
  foreach name : ['batch_memory', 'move_tests_memory', 'profiler_memory', 'render_memory']
    test(
      name,
      executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep, link_args: wrap_allocators),
      suite: 'unit',
      kwargs: test_settings,
    )
  endforeach
endif
