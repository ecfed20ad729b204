# The local node.
cli_sources += files('child.c', 'node.c')
