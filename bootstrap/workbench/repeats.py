"""Find the other places where a document has the same words."""

import re
import unicodedata
from collections.abc import Iterator

from bootstrap.results import Extent

# Scripts in which a word may touch the next, or its particles, as Unicode's names for their letters begin.
_UNSPACED = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH",
    "HANGUL",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "TIBETAN",
)


def repeats(text: str, start: int, end: int) -> Iterator[Extent]:
    """Whole words, however they are wrapped or their accents encoded. "Us" repeats "us", but "us" not "US"."""
    phrase = text[start:end]
    spellings = dict.fromkeys([phrase, *(unicodedata.normalize(form, phrase) for form in ("NFC", "NFD"))])
    pattern = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    for found in re.finditer(pattern, text, re.IGNORECASE if phrase.islower() else 0):
        if _is_edge(text, found.start()) and _is_edge(text, found.end()):
            yield found.span()


def _is_edge(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return True
    return not (_is_mark(text[at]) or all(map(_runs_on, text[at - 1 : at + 1])))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _runs_on(character: str) -> bool:
    return (character.isalnum() or _is_mark(character)) and not unicodedata.name(character, "").startswith(
        _UNSPACED
    )
