# The local node.
