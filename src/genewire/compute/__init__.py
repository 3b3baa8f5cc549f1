"""Tiles, threads, the memory budget and progress. Knows nothing of genes."""
