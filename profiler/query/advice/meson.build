sources += files(
  'adviser.c',
  'calls.c',
  'effects.c',
  'flow.c',
  'invariants.c',
  'loops.c',
  'reads.c',
  'storage.c',
)
