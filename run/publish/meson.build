sources += files(
  'chunks.c',
  'delivery.c',
  'plan.c',
  'registry.c',
  'step.c',
  'transaction.c',
)
