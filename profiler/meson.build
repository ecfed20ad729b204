libraries += dependency('libcbor')

subdir('record')
subdir('fields')
subdir('log')
subdir('source')
subdir('query')
subdir('compare')
