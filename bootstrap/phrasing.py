"""Parts of the sentences that users read."""

from collections.abc import Collection
from difflib import get_close_matches


def counted(number: int, noun: str) -> str:
    """As in "1 document" and "1,200 documents"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nearest(word: str, choices: Collection[str]) -> str:
    """A sentence that says what a misspelt name was meant to be, or nothing."""
    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), folded, n=1)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""
