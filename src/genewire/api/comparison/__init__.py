"""Module preservation, consensus modules and module stability."""
