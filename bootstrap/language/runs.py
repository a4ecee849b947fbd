"""A run is a stretch of tokens: its first, and the one after its last."""

from collections.abc import Iterable

import numpy as np

from bootstrap.arrays import Ints, ranges

Run = tuple[int, int]
Runs = tuple[Ints, Ints]  # the starts, and the ends

NO_TOKENS = np.zeros(0, np.int64)
NO_RUNS = NO_TOKENS, NO_TOKENS


def as_runs(runs: Iterable[Run]) -> Runs:
    starts, ends = np.array(list(runs), int).reshape(-1, 2).T
    return starts, ends


def joined_runs(parts: Iterable[Runs]) -> Runs:
    starts, ends = map(np.concatenate, zip(NO_RUNS, *parts, strict=True))
    return starts, ends


def heads(depth: Ints, start: Ints, end: Ints) -> Ints:
    """Each run's token that is nearest the root; of two, the later, since most compounds end in their heads."""
    if not len(start):
        return start
    _, token = ranges(start, end)
    rank = (depth[token].astype(np.int64) << 32) - token
    return -np.minimum.reduceat(rank, np.cumsum(end - start) - (end - start)) & 0xFFFFFFFF
