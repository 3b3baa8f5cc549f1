"""What a run would read and decide, and what it would cost."""
