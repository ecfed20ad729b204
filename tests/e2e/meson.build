foreach name : run_command(list_sources, meson.current_source_dir(), 'test_', check: true).stdout().split()
  if name in ['test_command', 'command_line', 'install']
    continue # these need more, and follow below
  endif
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep),
    suite: name in slow_tests ? ['e2e', 'slow'] : 'e2e',
    depends: movegas,
    kwargs: test_settings,
  )
endforeach

test(
  'test_command',
  executable('test_test_command', 'test_test_command.c', dependencies: test_dep),
  suite: 'e2e',
  depends: [movegas, compile_package],
  kwargs: test_settings,
)

test(
  'command_line',
  executable('test_command_line', 'test_command_line.c', dependencies: [test_dep, cli_dep]),
  suite: 'e2e',
  depends: installed,
  kwargs: test_settings,
)

# For tests that build programs against the library.
sanitizers = get_option('b_sanitize')
client_arguments = [
  '-DSHARED_LIBRARY="@0@"'.format(fs.name(shared.full_path())),
  '-DINSTALL_PREFIX="@0@"'.format(get_option('prefix')),
  '-DINSTALL_LIBDIR="@0@"'.format(get_option('libdir')),
  '-DOUTSIDE_LIBRARY_PATH="@0@"'.format(outside_path),
  '-DOUTSIDE_PKG_CONFIG_PATH="@0@"'.format(':'.join(get_option('pkg_config_path'))),
  '-DCLIENT_COMPILER="@0@ @1@"'.format(
    ' '.join(cc.cmd_array()),
    sanitizers == 'none' ? '' : '-fsanitize=' + sanitizers,
  ),
]
test(
  'install',
  executable(
    'test_install',
    'test_install.c',
    c_args: client_arguments,
    dependencies: test_dep,
  ),
  suite: 'e2e',
  depends: installed,
  kwargs: test_settings,
)
