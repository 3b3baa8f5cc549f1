"""Filtering and transforms."""
