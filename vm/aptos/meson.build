subdir('natives')
