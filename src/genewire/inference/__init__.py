"""The edge methods."""
