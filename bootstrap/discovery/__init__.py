"""Terms, classes and events, from a corpus with no seeds."""
