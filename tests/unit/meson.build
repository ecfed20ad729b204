wrap_allocators = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'
can_wrap = cc.has_link_argument(wrap_allocators)

# A test whose name ends in _memory counts allocations, which Apple's linker cannot arrange.
foreach name : run_command(list_sources, meson.current_source_dir(), 'test_', check: true).stdout().split()
  counts = name.endswith('_memory')
  if counts and not can_wrap
    continue
  endif
  test(
    name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      dependencies: test_dep,
      link_args: counts ? wrap_allocators : [],
    ),
    suite: counts or name in slow_tests ? ['unit', 'slow'] : 'unit',
    kwargs: test_settings,
  )
endforeach
