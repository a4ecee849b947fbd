"""One document's parse, as the columns that are cached."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Array, Floats, Ints

WORD_COLUMNS = ("word", "lemma", "pos", "tag", "dep", "entity", "morph")
NUMBER_COLUMNS = ("start", "end", "head", "flags")
SENTENCE_START, BLOCK_START, ENTITY_START, STOP_WORD, RECASED = (1 << bit for bit in range(5))


@dataclass(frozen=True)
class Parse:
    """White space is no token. `start` and `end` point into the stored text; `word` has its case restored."""

    strings: Array  # UTF-8, one to a line
    words: Ints  # token by WORD_COLUMNS, as positions in `strings`
    numbers: Ints  # token by NUMBER_COLUMNS
    vectors: Array  # bytes, which `scales` turns back into each token's vector
    scales: Floats

    def moved(self, characters: int) -> "Parse":
        """The parse of the same text, where it stands so far into a longer one."""
        return replace(self, numbers=self.numbers + np.array([characters, characters, 0, 0], np.int32))


def packed(strings: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def join(parses: Sequence[Parse]) -> Parse:
    """One parse from those of a text's parts, in order. It holds each string once, and only those in use."""
    parses = [one for one in parses if len(one.words)]
    strings: dict[str, int] = {}
    words = [np.zeros((0, len(WORD_COLUMNS)), np.int32)]
    numbers = [np.zeros((0, len(NUMBER_COLUMNS)), np.int32)]
    tokens = 0
    for one in parses:
        names = one.strings.tobytes().decode().split("\n")
        used = np.flatnonzero(np.bincount(one.words.ravel()))
        positions = np.zeros(len(names), np.int32)
        positions[used] = [strings.setdefault(names[at], len(strings)) for at in used.tolist()]
        words.append(positions[one.words])
        numbers.append(one.numbers + np.array([0, 0, tokens, 0]))
        tokens += len(one.words)
    return Parse(
        packed(strings),
        np.vstack(words),
        np.vstack(numbers, dtype=np.int32),
        np.vstack([one.vectors for one in parses]) if parses else np.zeros((0, 0), np.int8),
        np.concatenate([np.zeros(0, np.float32), *(one.scales for one in parses)]),
    )
