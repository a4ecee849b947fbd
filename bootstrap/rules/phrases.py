"""Sets of runs of tokens, which may overlap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bootstrap.arrays import Array, Bools, Ints, locate, ranges
from bootstrap.language.tokens import Tokens

LOW = 0xFFFFFFFF
NO_TOKENS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Phrases:
    """Distinct, and sorted by their starts. Of those that start together, the longest is first."""

    start: Ints
    end: Ints
    head: Ints

    @classmethod
    def of(cls, tokens: Tokens, *runs: tuple[Ints, Ints]) -> "Phrases":
        keys = np.sort(np.concatenate([NO_TOKENS, *(key_of(*some) for some in runs)]))
        start, end = runs_of(keys[np.diff(keys, prepend=-1) > 0])
        return cls(start, end, heads(tokens, start, end))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Array) -> "Phrases":
        return Phrases(self.start[rows], self.end[rows], self.head[rows])

    @property
    def runs(self) -> tuple[Ints, Ints]:
        return self.start, self.end

    @cached_property
    def keys(self) -> Ints:
        return key_of(self.start, self.end)

    def has(self, start: Ints, end: Ints) -> Bools:
        return locate(key_of(start, end), self.keys) >= 0

    def among(self, others: "Phrases") -> Bools:
        """Whether each is one of the others. The smaller set is looked up in the larger."""
        if len(self) <= len(others):
            return others.has(*self.runs)
        found = np.zeros(len(self) + 1, bool)
        found[locate(others.keys, self.keys)] = True
        return found[:-1]


def key_of(start: Ints, end: Ints) -> Ints:
    return start.astype(np.int64) << 32 | (LOW - end.astype(np.int64))


def runs_of(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, LOW - (keys & LOW)


def heads(tokens: Tokens, start: Ints, end: Ints) -> Ints:
    """Each run's token that is nearest the root; of two, the later."""
    _, token = ranges(start, end)
    rank = (tokens.depth[token].astype(np.int64) << 32) - token
    return -np.minimum.reduceat(rank, np.cumsum(end - start) - (end - start)) & LOW if len(start) else start


def apart(start: Ints, end: Ints, order: Ints) -> Ints:
    """The runs in this order, less any that overlaps one before it. They come back in the text's order."""
    taken, chosen = bytearray(int(end.max(initial=0))), []
    for row, left, right in zip(order.tolist(), start[order].tolist(), end[order].tolist(), strict=True):
        if taken.find(1, left, right) < 0:
            taken[left:right] = b"\1" * (right - left)
            chosen.append(row)
    rows = np.array(chosen, int)
    return rows[np.argsort(start[rows])]


def covered(size: int, start: Ints, end: Ints) -> Bools:
    """Whether each token lies in any of these runs."""
    inside = np.zeros(size, bool)
    inside[ranges(start, end)[1]] = True
    return inside
