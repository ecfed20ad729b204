sources += files(
  'commands.c',
  'document.c',
  'features.c',
  'logs.c',
  'placement.c',
  'server.c',
  'transport.c',
  'uri.c',
)
