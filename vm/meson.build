subdir('move')
subdir('state')
subdir('aptos')
