sources += files(
  'chunks.c',
  'plan.c',
  'registry.c',
  'transaction.c',
)
