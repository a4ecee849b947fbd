"""How like a class's seeds a phrase is, measured against how like each other the seeds are.

That ratio is what stops a lexicon in the right place: close seeds make a narrow class, and varied seeds a wide one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, unit, winners
from bootstrap.language.profiles import KIND
from bootstrap.lexicon.focus import Focus, focus, no_focus
from bootstrap.lexicon.pool import Pool
from bootstrap.regression import Blocks, Linear

USUAL_AGREEMENT = 0.55  # assumed of seeds that are too few to measure
LEAST_AGREEMENT, MOST_AGREEMENT = 0.3, 0.85
STRAY = 0.2  # a seed that agrees with the others by less than this share of their agreement
ANCHOR = 0.3  # the weight of the seeds in a centre that has moved
NEAREST, NEIGHBOURS = 0.7, 0.6  # the likeness of the phrases that move a centre, and that `focus` looks at
MARGIN = 0.62  # the likeness at the edge of a class
STEEPNESS = 0.35  # likeness lost for each unit of closeness beyond the edge of a narrow class


@dataclass(frozen=True)
class Likeness:
    centres: Floats  # class by dimension
    agreement: Floats  # by class, a typical seed's cosine to the centre
    foci: tuple[Focus, ...]

    @classmethod
    def fit(cls, pool: Pool) -> "Likeness":
        """Each centre is moved once, from the seeds to the phrases nearest them, and then the class is focused."""
        vectors = pool.vectors[:, KIND]
        given = [
            some if len(some) else others for some, others in zip(pool.seeds, pool.accepted, strict=True)
        ]
        seeds = [some[~strays(pool.vectors[some])] for some in given]
        centres = unit(np.array([vectors[some].sum(axis=0) for some in seeds]))
        agreement = [
            (np.median(_agreement(vectors[some])) * (len(some) - 1) + USUAL_AGREEMENT) / len(some)
            if len(some)
            else 1
            for some in seeds
        ]
        broad = (no_focus(pool),) * len(seeds)
        first = cls(centres, _bounded(agreement), broad)
        ratio = first(pool.blocks) * pool.eligible

        nearest = (first.claims(ratio) & (ratio > NEAREST)) * pool.weight[:, None]
        centres = unit(unit(nearest.T.astype(np.float32) @ vectors) + ANCHOR * centres)
        agreement = [
            np.median(vectors[some] @ centres[k]) if len(some) else 1 for k, some in enumerate(seeds)
        ]
        moved = cls(centres, _bounded(agreement), broad)
        # Marked phrases lie close because their few documents do, which says nothing of the class's width.
        seeds = [some[~pool.marked[some]] for some in seeds]
        # What one class gives up may fall to another, which is why they are focused twice.
        return moved._focused(pool, seeds, moved._focused(pool, seeds, moved))

    def __call__(self, blocks: Blocks) -> Floats:
        """Row by class: one for a typical seed, and zero for an unrelated phrase."""
        ratio = blocks[0][:, KIND] @ self.centres.T / self.agreement
        edges = np.array([one.edge for one in self.foci], np.float32)
        return np.minimum(ratio, MARGIN + STEEPNESS * (self._closeness(blocks) - edges))

    def claims(self, ratio: Floats) -> Bools:
        """Row by class: the nearest class. By likeness itself, a class of scattered seeds would take its rivals'."""
        return winners(ratio * self.agreement)

    def closeness(self, blocks: Blocks) -> Floats:
        """Row by class: how far into the seeds' own corner a phrase lies. Zero for a class that has no corner."""
        narrowness = np.array([one.narrowness for one in self.foci], np.float32)
        centre = np.array([max(one.edge, 0) for one in self.foci], np.float32)
        return np.clip(self._closeness(blocks) - centre, -3, 3) * narrowness

    def _closeness(self, blocks: Blocks) -> Floats:
        return Linear.beside([one.closeness for one in self.foci])(blocks)

    def _focused(self, pool: Pool, seeds: Sequence[Ints], rivals: "Likeness") -> "Likeness":
        ratio, rival = (likeness(pool.blocks) * pool.eligible for likeness in (self, rivals))
        near = (
            (ratio * self.agreement >= (rival * self.agreement).max(axis=1, keepdims=True))
            & (ratio > NEIGHBOURS)
            & ~pool.known()
        )
        return replace(
            self, foci=tuple(focus(pool, np.flatnonzero(near[:, k]), some) for k, some in enumerate(seeds))
        )


def strays(vectors: Floats) -> Bools:
    """Which of one class's seeds are unlike the rest. Few seeds cannot tell."""
    if len(vectors) < 5:
        return np.zeros(len(vectors), bool)
    agreement = _agreement(vectors[:, KIND])
    return np.asarray(agreement < STRAY * np.median(agreement))


def _agreement(vectors: Floats) -> Floats:
    """Each vector's cosine to the mean of the others."""
    return np.asarray((vectors * unit(vectors.sum(axis=0) - vectors)).sum(axis=1))


def _bounded(agreement: Sequence[float]) -> Floats:
    return np.clip(agreement, LEAST_AGREEMENT, MOST_AGREEMENT).astype(np.float32)
