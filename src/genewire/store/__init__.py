"""Results on disk: saved whole or not at all, and loaded back."""
