sources += files(
  'fork.c',
  'genesis.c',
  'key.c',
  'record.c',
  'slot_map.c',
  'state.c',
)
