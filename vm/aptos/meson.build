subdir('natives')
subdir('transaction')
subdir('publish')
