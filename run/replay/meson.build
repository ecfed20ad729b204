sources += files(
  'case.c',
  'case_file.c',
  'compare.c',
  'ledger.c',
)
