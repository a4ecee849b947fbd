"""Sekine's tagger (1998): a decision tree gives each token's chances, and the decoder makes them agree."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Codes, Floats
from bootstrap.language.columns import incidence
from bootstrap.tagging.features import Sample
from bootstrap.tagging.lesson import Lesson
from bootstrap.trees import Splits

LEAST_COUNT, MOST_FACTS = 3, 500
AXES = 8  # of a token's vector; a tree splits on one at a time, so only the main ones help
DEEPEST, SMALLEST_LEAF = 24, 5
SMOOTHING = 0.5  # tokens that each leaf is given, in the states' usual shares


@dataclass(frozen=True)
class Tree:
    vocabulary: Codes
    splits: Splits
    log_chances: Floats  # node by state
    transitions: Floats

    def scores(self, sample: Sample) -> Floats:
        return self.log_chances[self.splits.leaves(_table(sample, self.vocabulary))]


def tree(lesson: Lesson) -> Tree:
    sample, truth, states = lesson.sample, lesson.truth, lesson.states
    vocabulary = sample.vocabulary(LEAST_COUNT, MOST_FACTS)
    table = _table(sample, vocabulary)
    splits = Splits.fit(table, truth, DEEPEST, SMALLEST_LEAF)
    counts = incidence(splits.leaves(table), truth, (len(splits.column), states)).toarray()
    counts += SMOOTHING * (counts.sum(axis=0) + 1) / (len(truth) + states)
    chances = counts / counts.sum(axis=1, keepdims=True)
    return Tree(vocabulary, splits, np.log(chances), np.zeros((states, states), np.float32))


def _table(sample: Sample, vocabulary: Codes) -> Floats:
    return np.hstack([sample.matrix(vocabulary).toarray(), sample.vectors[:, :AXES], sample.opinions])
