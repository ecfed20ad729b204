subdir('node')
subdir('lsp')
