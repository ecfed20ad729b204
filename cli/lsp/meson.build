cli_sources += files('lsp.c')
