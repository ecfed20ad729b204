subdir('natives')
subdir('transaction')
