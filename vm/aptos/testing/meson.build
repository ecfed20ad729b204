sources += files(
  'entry_calls.c',
  'test_vm.c',
)
