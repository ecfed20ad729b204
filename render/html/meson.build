sources += files(
  'batch_page.c',
  'page.c',
  'page_data.c',
)
