libraries += dependency('libcbor')

subdir('record')
subdir('log')
subdir('source')
subdir('query')
subdir('compare')
