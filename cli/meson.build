cli_sources = files(
  'options.c',
  'parse.c',
  'print.c',
  'progress.c',
  'remedies.c',
)

subdir('transact')
subdir('package')
subdir('node')
subdir('scenario')
subdir('batch')
subdir('state')
subdir('report')
subdir('lsp')
subdir('help')

# The tables of commands and options leave out the fields that they do not need.
cli_arguments = cc.get_supported_arguments('-Wno-missing-field-initializers')
cli_libraries = [core_dep, dependency('libsodium')]

# All but main(), so that tests can parse a command line without running it.
cli_dep = declare_dependency(
  link_with: static_library('movegas-cli', cli_sources, c_args: cli_arguments, dependencies: cli_libraries),
  dependencies: cli_libraries,
)
