"""Expression matrices and side files, as users have them."""
