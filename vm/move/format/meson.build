sources += files('bytecode.c', 'code.c', 'foreign.c', 'module.c', 'reader.c', 'rows.c', 'text.c')
