"""The public functions: read, prepare, compute, label."""
