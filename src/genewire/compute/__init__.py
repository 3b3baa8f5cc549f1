"""Tiles, threads, the memory budget, checkpoints and progress."""
