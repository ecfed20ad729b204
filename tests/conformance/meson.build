foreach name : run_command(list_sources, meson.current_source_dir(), 'test_', check: true).stdout().split()
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: name in slow_tests ? ['conformance', 'slow'] : 'conformance',
    depends: movegas,
    kwargs: test_settings,
  )
endforeach

subdir('recorded')
