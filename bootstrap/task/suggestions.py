"""Guess what a misspelt name was meant to be."""

from collections.abc import Collection
from difflib import get_close_matches


def nearest(word: str, choices: Collection[str]) -> str:
    """A sentence to add to a message, or nothing."""
    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), folded, n=1)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""
