"""Data with a known answer, and scores against that answer."""
