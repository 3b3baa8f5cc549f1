"""Labelled values, options and errors."""
