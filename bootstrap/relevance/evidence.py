"""What is known about a collection's relevance before any learning: labels, and the other stages' signals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints

LATER_SIGNAL_WEIGHT = 0.5  # beside the first: the user wrote the triggers, and the rest was learned
FOLDS = 5
LEAST_SPREAD = 1e-5  # anything smaller is rounding


@dataclass(frozen=True)
class Evidence:
    rows: Ints  # the labelled documents, in order
    relevant: Bools  # their labels
    signals: Floats  # document by signal

    @classmethod
    def of(cls, labels: Mapping[int, bool], signals: Floats) -> "Evidence":
        rows = sorted(labels)
        relevant = np.array([labels[row] for row in rows], bool)
        return cls(np.array(rows, int), relevant, signals.astype(np.float32))

    @property
    def size(self) -> int:
        return len(self.signals)

    @property
    def coverage(self) -> float:
        """The share of documents that have the first signal that occurs at all."""
        return next((float(np.mean(column > 0)) for column in self.signals.T if column.any()), 0.0)

    @property
    def spread(self) -> Floats:
        """Each signal's standard deviation; infinite for one that tells no documents apart."""
        spread = self.signals.std(axis=0)
        return np.where(spread > LEAST_SPREAD, spread, np.inf)

    @property
    def standard_signals(self) -> Floats:
        return np.asarray((self.signals - self.signals.mean(axis=0)) / self.spread)

    @property
    def hint(self) -> Floats:
        """All signals as one standard score."""
        weights = np.where(np.arange(self.signals.shape[1]), LATER_SIGNAL_WEIGHT, 1)
        return standard(self.standard_signals @ weights)

    @property
    def folds(self) -> Ints:
        """For each label, the fold that holds it out. Both kinds are dealt out evenly."""
        return np.argsort(np.argsort(self.relevant, kind="stable")) % FOLDS

    @property
    def subsets(self) -> Bools:
        """Fold by label: what each fold may learn from. A last row holds every label."""
        return np.asarray(self.folds != np.arange(FOLDS + 1)[:, None])

    def separation(self, by_subset: Floats) -> float:
        """The share of pairs of held-out labels that these scores put in order. Too few labels cannot tell."""
        if min(self.relevant.sum(), (~self.relevant).sum()) < FOLDS:
            return 0.5
        scores = np.zeros(len(self.rows))
        for fold in range(FOLDS):
            own = self.folds == fold
            scores[own] = np.searchsorted(np.sort(by_subset[:, fold]), by_subset[self.rows[own], fold])
        refused = np.sort(scores[~self.relevant])
        return float(np.searchsorted(refused, scores[self.relevant]).mean() / len(refused))

    def overrule(self, guesses: Floats) -> Floats:
        """Put the labels in the place of the guesses."""
        known = guesses.copy()
        known[self.rows] = self.relevant
        return known


def standard(scores: Floats) -> Floats:
    """Centred and of unit variance, in each column."""
    centred = scores - scores.mean(axis=0, dtype=float)
    return np.asarray(centred / np.maximum(centred.std(axis=0), LEAST_SPREAD), np.float32)
