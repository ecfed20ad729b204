sources += files(
  'measure.c',
)

subdir('publish')
subdir('replay')
subdir('test')
subdir('batch')
subdir('scenario')
