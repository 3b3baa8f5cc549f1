"""Co-expression networks: the soft threshold, adjacency, TOM and network concepts."""
