"""The formats of expression matrix that are more than delimited text."""
