# Reading the chain by type.
