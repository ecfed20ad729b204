sources += files('bytecode.c', 'code.c', 'module.c', 'reader.c', 'rows.c', 'text.c')
