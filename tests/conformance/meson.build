foreach name : run_command(list_sources, meson.current_source_dir(), 'test_', check: true).stdout().split()
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: name in slow_tests ? ['conformance', 'slow'] : 'conformance',
    # Under a sanitizer the 3,241 measured steps would take too long, so one file stands for them.
    args: name == 'measured' and sanitizers != 'none' ? ['*limits'] : [],
    depends: movegas,
    kwargs: test_settings,
  )
endforeach

subdir('recorded')
