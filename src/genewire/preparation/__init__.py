"""From the expression matrix as it was read to the values that are analysed."""
