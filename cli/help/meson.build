cli_sources += files(
  'completion.c',
  'help.c',
  'help_command.c',
  'manual.c',
)
