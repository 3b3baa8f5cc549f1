"""Figures and the report of a saved result, as files."""
