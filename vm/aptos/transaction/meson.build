sources += files(
  'argument.c',
  'authenticator.c',
  'builder.c',
  'json_file.c',
  'raw_transaction.c',
  'scalar.c',
  'struct_value.c',
  'wire.c',
)
