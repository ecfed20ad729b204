sources += files(
  'baseline_read.c',
  'baseline_write.c',
  'cost_tree.c',
  'diff.c',
  'gate.c',
  'pairing.c',
  'reprice.c',
)
