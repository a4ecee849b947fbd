"""The rule language, as text and as values. A task holds its rules, so they are checked with the rest of it."""
