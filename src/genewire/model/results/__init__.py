"""The frozen, labelled results of the public functions."""
