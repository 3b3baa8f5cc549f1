"""The public functions. They check a call, compose the stages below, and finish the result."""
