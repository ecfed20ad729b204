sources += files(
  'answer.c',
  'batch_page.c',
  'chart.c',
  'page.c',
  'page_data.c',
  'page_trace.c',
  'timing_plot.c',
)
