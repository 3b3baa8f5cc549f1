"""The error for a user's mistake."""


class GenewireError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy."""
