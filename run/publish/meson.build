sources += files(
  'transaction.c',
)
