"""Notes as a graph: resolving names, following links and listing notes."""
