"""Options in, progress and messages out."""
