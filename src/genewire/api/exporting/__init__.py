"""Handing a result to other tools, as files or as Python objects."""
