cli_sources = files(
  'annotate.c',
  'commands/advice.c',
  'commands/batch.c',
  'commands/cache.c',
  'commands/calls.c',
  'commands/completion.c',
  'commands/diff.c',
  'commands/help.c',
  'commands/list.c',
  'commands/merge.c',
  'commands/publish.c',
  'commands/replay.c',
  'commands/report.c',
  'commands/reprice.c',
  'commands/run.c',
  'commands/run_script.c',
  'commands/session.c',
  'commands/test.c',
  'commands/top.c',
  'commands/trace.c',
  'commands/view.c',
  'batch_result.c',
  'compile.c',
  'config.c',
  'display.c',
  'gate.c',
  'help.c',
  'keys.c',
  'manual.c',
  'options.c',
  'parse.c',
  'print.c',
  'profiling.c',
  'progress.c',
  'rerun.c',
  'terms.c',
  'transact.c',
  'workspace.c',
)

# The tables of commands and options leave out the fields that they do not need.
cli_arguments = cc.get_supported_arguments('-Wno-missing-field-initializers')
cli_libraries = [core_dep, dependency('libsodium')]

# All but main(), so that tests can parse a command line without running it.
cli_dep = declare_dependency(
  link_with: static_library('movegas-cli', cli_sources, c_args: cli_arguments, dependencies: cli_libraries),
  dependencies: cli_libraries,
)
