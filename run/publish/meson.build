sources += files(
  'chunks.c',
  'plan.c',
  'registry.c',
  'step.c',
  'transaction.c',
)
