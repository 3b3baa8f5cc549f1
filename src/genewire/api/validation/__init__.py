"""Simulated data, and the scores of a network."""
