"""Adjacency, topological overlap, degree fit and network concepts."""
