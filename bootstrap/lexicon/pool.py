"""What a lexicon learner is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Bools, Floats, Ints
from bootstrap.evidence import NEVER
from bootstrap.regression import Blocks


@dataclass(frozen=True)
class Pool:
    """The phrases that may join a lexicon, and all that is known of them."""

    vectors: Floats  # phrase by dimension, of unit length
    counts: csr_array  # phrase by pattern: how often the pattern extracts it
    frequency: Floats  # how often each phrase stands alone
    eligible: Bools  # phrase by class: it has the right form, and the user has not refused it
    seeds: Sequence[Ints]  # by class
    accepted: Sequence[Ints]  # by class: phrases that the user said yes to
    judged: Bools  # the user has said something of the phrase
    verdicts: Ints  # pattern by class: 1 where the user said yes, -1 where no
    marked: Bools  # it is a seed only because the user marked it in some text

    @cached_property
    def weight(self) -> Floats:
        """How much each phrase counts."""
        return np.log2(2 + self.frequency) / np.log2(3)

    @cached_property
    def blocks(self) -> Blocks:
        return blocks_of(self.vectors, self.counts)

    def known(self) -> Bools:
        """Phrase by class: the user has said that it belongs."""
        known = np.zeros(self.eligible.shape, bool)
        for column, (seeds, accepted) in enumerate(zip(self.seeds, self.accepted, strict=True)):
            known[seeds, column] = known[accepted, column] = True
        return known


@dataclass(frozen=True)
class Growth:
    """Lexicons, with the round in which each phrase and pattern was taken, and why the loop stopped."""

    score: Floats  # phrase by class, from 0 to 1
    phrase_round: Ints  # phrase by class; NEVER for those left out
    pattern_round: Ints  # pattern by class
    stopped: str
    exhaustive: bool = False  # the phrases left out were judged, not merely never reached

    @property
    def members(self) -> Bools:
        return self.phrase_round != NEVER


def blocks_of(vectors: Floats, counts: csr_array) -> Blocks:
    """Vectors, beside each pattern's weight in a phrase. One occurrence proves little, and the hundredth no more."""
    damped = counts.log1p()
    return [vectors, csr_array(damped / np.sqrt(damped.power(2).sum(axis=1) + 2)[:, None], dtype=np.float32)]


def rlogf(extracts: csr_array, members: Bools) -> Floats:
    """Score each pattern by how reliably, and how often, it extracts members. `extracts` is phrase by pattern."""
    hits = extracts.T @ members.astype(np.float32)
    total = np.maximum(extracts.sum(axis=0), 1).reshape(-1, *[1] * (members.ndim - 1))
    return hits / total * np.log2(np.maximum(hits, 1))
