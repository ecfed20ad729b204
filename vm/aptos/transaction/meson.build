sources += files(
  'argument.c',
  'authenticator.c',
  'builder.c',
  'constructor.c',
  'json_file.c',
  'payload_arguments.c',
  'payload_load.c',
  'raw_transaction.c',
  'scalar.c',
  'struct_value.c',
  'wire.c',
)
