"""The review in a terminal, or a line at a time."""
