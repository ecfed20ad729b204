subdir('node')
