"""Modules and their network concepts."""
