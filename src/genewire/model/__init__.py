"""Labelled values, results, options and messages."""
