"""Cut a text into words and punctuation with no parser, and spell each as the full-text index holds it.

As in seeds, a hyphen or a stop inside a phrase is silent: it is no token.
"""

import re
import string
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from bootstrap.language.letters import singular, squash
from bootstrap.results import Extent

# Scripts that put no space between words, so each letter is a token: Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
# `\w` lacks accents and vowel signs. The others stand inside words too: a soft hyphen, joiners, voicing marks.
_SIGNS = "\xad\u200c\u200d\uff9e\uff9f" + "".join(
    letter
    for letter in map(chr, chain(range(0x300, 0x3100), range(0xA600, 0xAC00), range(0xFB00, 0xFE30)))
    if unicodedata.category(letter)[0] == "M"
)
_DASH = "‐‑‒–—−-"
_UNSEEN = r"\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_NO_ABBREVIATION = r"(?<!\b[^\W\d]\.)(?<!\b[A-Z][A-Za-z]\.)(?<!\b[A-Z][a-z]{2}\.)(?<!\b[A-Z][a-z]{3}\.)"
_LETTER = rf"[^\W{_UNSPACED}]"

WORD = rf"(?:{_LETTER}++(?:(?:[{_SIGNS}]|[.,](?<=\d.)(?=\d)){_LETTER}*+)*+|\w[{_SIGNS}]*+)"
_PAUSE = rf"(?:\n[^\S\n]*+\n|\.(?!\S){_NO_ABBREVIATION}|[.{_DASH}](?<!\S.)|…)[\s.…{_DASH}]*+"
TOKEN = re.compile(rf"{WORD}|[^{_UNSEEN}.…{_DASH}]|[{_DASH}](?<=\d.)(?=\d)|{_PAUSE}")

# SQLite's tokenizer cuts at ASCII punctuation. Folding leaves no wide forms, so those can stand in for it.
_WIDE = {ord(mark): ord(mark) + 0xFEE0 for mark in string.punctuation}
PAUSE = "Ｐ"  # the end of a sentence or a paragraph, or a dash between spaces or numbers
ACRONYM = "Ａ"  # follows a word such as AIDS, which only looks like a plural
NEIGHBOURS = 3  # tokens on one side of such a word that show whether the whole passage is in capitals


@lru_cache(maxsize=1 << 17)
def term(token: str) -> str:
    letters = squash(token)
    if not letters:
        return PAUSE
    acronym = singular(token) == token and token.isupper() and singular(letters) != letters
    return letters.translate(_WIDE) + ACRONYM * acronym


def terms(text: str) -> list[str]:
    """One for each token."""
    tokens = TOKEN.findall(text)
    found = list(map(term, tokens))
    if ACRONYM in "".join(found):
        for at in (at for at, one in enumerate(found) if one[-1] == ACRONYM):
            sides = tokens[max(0, at - NEIGHBOURS) : at], tokens[at + 1 : at + 1 + NEIGHBOURS]
            if any("".join(side).isupper() for side in sides):
                found[at] = found[at].removesuffix(ACRONYM)
    return found


def extents(text: str, runs: Iterable[Extent]) -> Iterator[Extent]:
    """The offsets of runs of tokens, each given by its first token and the one after its last."""
    tokens = TOKEN.finditer(text)
    seen: list[re.Match[str]] = []
    for first, end in runs:
        seen += islice(tokens, max(0, end - len(seen)))
        yield seen[first].start(), seen[end - 1].end()


def touched(tokens: Sequence[re.Match[str]], start: int, end: int) -> range:
    """The numbers of the tokens that these offsets touch."""
    return range(bisect_right(tokens, start, key=re.Match.end), bisect_left(tokens, end, key=re.Match.start))
