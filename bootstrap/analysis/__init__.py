"""Ways to look at a corpus and its mark-up: keyword in context, word lists, and agreement."""
