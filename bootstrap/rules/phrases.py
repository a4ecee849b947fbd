"""Sets of runs of tokens, which may overlap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bootstrap.arrays import Array, Bools, Ints, locate
from bootstrap.language.runs import NO_TOKENS, Runs, heads
from bootstrap.language.tokens import Tokens

LOW = 0xFFFFFFFF


@dataclass(frozen=True, eq=False)
class Phrases:
    """Distinct, and sorted by their starts. Of those that start together, the longest is first."""

    start: Ints
    end: Ints
    head: Ints

    @classmethod
    def of(cls, tokens: Tokens, *runs: Runs) -> "Phrases":
        keys = np.sort(np.concatenate([NO_TOKENS, *(key_of(*some) for some in runs)]))
        start, end = runs_of(keys[np.diff(keys, prepend=-1) > 0])
        return cls(start, end, heads(tokens.depth, start, end))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Array) -> "Phrases":
        return Phrases(self.start[rows], self.end[rows], self.head[rows])

    @property
    def runs(self) -> Runs:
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


def runs_of(keys: Ints) -> Runs:
    return keys >> 32, LOW - (keys & LOW)
