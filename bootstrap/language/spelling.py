"""A key for each phrase that ignores case, spacing, hyphens and plurals, and so how it was tokenised.

The key is a polynomial hash of the phrase's squashed letters, so a span's key follows from its tokens' keys.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from bootstrap.arrays import Codes, Ints, locate
from bootstrap.language.columns import Column
from bootstrap.language.letters import singular, squash
from bootstrap.language.runs import Runs, joined_runs
from bootstrap.language.tokens import Tokens

BASE = 0x100000001B3
MODULUS = 1 << 64
LONGEST_PHRASE = 40  # tokens


def phrase_keys(phrases: Iterable[str]) -> Codes:
    """The keys of phrases as a user types them."""
    parts = (re.split(r"([\s-]+)(?=[^\s-]*$)", phrase.strip()) for phrase in phrases)
    return np.array([_hash(squash("".join([*front, singular(last)]))) for *front, last in parts], np.uint64)


class Spelling:
    """Gives runs of tokens their keys."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        squashed = tokens.word.map(squash)
        self._hashes, self._shifts = _hashes(squashed)
        self._last_hashes, self._last_shifts = _hashes(tokens.word.map(lambda word: squash(singular(word))))
        self._mark = squashed.isin("")
        # A hyphen or a stop is silent inside a phrase, but not where it parts two numbers or two sentences.
        digit = tokens.word.where(lambda word: word[-1].isdigit() or word[0].isdigit())
        after_title = np.roll(tokens.word.where(lambda word: len(word) <= 4 and word.istitle()), 1)
        joins = tokens.glued[:-1] & (~tokens.word.isin(".") | tokens.glued[1:] | after_title)
        loud = self._mark & (~joins | (np.roll(digit, 1) & np.roll(digit, -1)))
        self._hashes = np.where(
            loud, np.where(tokens.word.isin("."), ord("."), ord("-")).astype("u8"), self._hashes
        )
        self._shifts = np.where(loud, np.uint64(BASE), self._shifts)

    def keys(self, starts: Ints, ends: Ints) -> Codes:
        keys = np.zeros(len(starts), np.uint64)
        rows, at = np.arange(len(starts)), starts
        while len(rows):
            inner = at < ends[rows] - 1
            rows, at = rows[inner], at[inner]
            keys[rows] = keys[rows] * self._shifts[at] + self._hashes[at]
            at = at + 1
        return keys * self._last_shifts[ends - 1] + self._last_hashes[ends - 1]

    def find(self, wanted: Codes, longest: int) -> Runs:
        """Every run of at most `longest` tokens whose key is wanted."""
        wanted, parts = np.unique(wanted), []
        for first, end, keys in self._runs(min(longest, LONGEST_PHRASE) if len(wanted) else 0):
            found = (locate(keys, wanted) >= 0) & ~self._mark[end - 1]
            parts.append((first[found], end[found]))
        return joined_runs(parts)

    def _runs(self, longest: int) -> Iterator[tuple[Ints, Ints, Codes]]:
        starts = np.flatnonzero(~self._mark)
        front = np.zeros(len(starts), np.uint64)
        for length in range(1, longest + 1):
            last = starts + length - 1
            yield starts, last + 1, front * self._last_shifts[last] + self._last_hashes[last]
            going = ~self.tokens.opens_block[last + 1]
            starts, front = starts[going], (front * self._shifts[last] + self._hashes[last])[going]


def most_tokens(phrases: Iterable[str]) -> int:
    """A bound on how many tokens any of these phrases is split into."""
    return max((len(re.findall(r"\w+|[^\w\s]", phrase)) + 2 for phrase in phrases), default=0)


def _hash(letters: str) -> int:
    value = 0
    for letter in letters:
        value = (value * BASE + ord(letter)) % MODULUS
    return value


def _hashes(column: Column) -> tuple[Codes, Codes]:
    hashes = np.array([_hash(name) for name in column.names], np.uint64)
    shifts = np.array([pow(BASE, len(name), MODULUS) for name in column.names], np.uint64)
    return hashes[column.ids], shifts[column.ids]
