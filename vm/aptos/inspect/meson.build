sources += files(
  'abi.c',
  'change_text.c',
  'changes.c',
  'decode.c',
  'inspector.c',
  'layout_change.c',
  'notation.c',
  'payload.c',
  'result_json.c',
  'types.c',
)
