"""What makes two spellings one phrase. `search` needs this too, and cannot wait for NumPy to load."""

import re
import unicodedata

DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"’": "'", "\xad": None})
SILENT_MARKS = re.compile(r"\s+|(?<!\d)[-.]|[-.](?!\d)")
PLURAL = re.compile(r"(?:(?<=ss|ch|sh)es|(?<=x)es|(?<=[^\W\d][^\W\d][^\Wsui\d])s)$")


def fold(text: str) -> str:
    """Without differences of case, of composition or of width."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).translate(DASHES)


def squash(text: str) -> str:
    """The letters that tell a phrase from others."""
    return SILENT_MARKS.sub("", fold(text))


def singular(word: str) -> str:
    """Short words in capitals, such as AIDS, are no plurals."""
    if word.isupper() and len(word) <= 4:
        return word
    word = word.lower()
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 5 else PLURAL.sub("", word)
