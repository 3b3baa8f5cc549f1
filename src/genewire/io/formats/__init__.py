"""One module for each format of expression table that is more than delimited text."""
