sources += files(
  'histogram.c',
  'measure.c',
  'sorted.c',
  'thread_pool.c',
)

subdir('outcome')
subdir('publish')
subdir('replay')
subdir('test')
subdir('batch')
subdir('scenario')
