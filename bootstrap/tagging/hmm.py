"""Nymble (Bikel et al. 1997): each state generates words, backing off from pairs to words to their forms."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Codes, Floats, locate
from bootstrap.language.columns import combine, incidence
from bootstrap.tagging.chain import legal
from bootstrap.tagging.features import Sample
from bootstrap.tagging.lesson import Lesson

SHAPES, ENDINGS, WORDS_A_FORM = 50, 2000, 10  # how many there might be, for the last back-off
OPENER_SMOOTHING = 3.0
MOVE_SMOOTHING = 0.1
ROUNDS = 3
UNLABELLED_SHARE = 0.5  # the weight of all the unlabelled text, where the marked text has one
LEAST_COUNT = 1e-3


@dataclass(frozen=True)
class Counts:
    """How often each state goes with each value of one feature."""

    values: Codes
    counts: Floats

    @classmethod
    def of(cls, values: Codes, states: Floats) -> "Counts":
        distinct, value = np.unique(values, return_inverse=True)
        counts = incidence(value, np.arange(len(value)), (len(distinct), len(value))) @ states
        return cls(distinct, counts * (counts > LEAST_COUNT))

    def __call__(self, values: Codes) -> Floats:
        at = locate(values, self.values)
        return self.counts[at] * (at >= 0)[:, None]

    def chance(self, values: Codes, fallback: Floats | float) -> Floats:
        """Of each value, in each state."""
        kinds = np.minimum(self.counts, 1).sum(axis=0)
        return _backed_off(self(values), self.counts.sum(axis=0), kinds, fallback)


@dataclass(frozen=True)
class Hmm:
    shapes: Counts
    endings: Counts
    words: Counts
    pairs: Counts
    previous: Counts
    followers: Counts  # the distinct words after each previous word
    transitions: Floats

    @classmethod
    def count(cls, views: Codes, states: Floats, moves: Floats) -> "Hmm":
        """`views` is as `_views` gives it, and `states` is token by state."""
        shapes, endings, words, pairs, previous = (Counts.of(view, states) for view in views)
        first = np.unique(views[3], return_index=True)[1]
        followers = Counts.of(views[4][first], np.minimum(pairs.counts, 1))
        moves = moves + MOVE_SMOOTHING * legal(len(moves)) + 1e-9
        transitions = np.log(moves / moves.sum(axis=1, keepdims=True))
        return cls(shapes, endings, words, pairs, previous, followers, transitions)

    def scores(self, sample: Sample) -> Floats:
        shape, ending, word, pair, before = _views(sample)
        form = self.shapes.chance(shape, 1 / SHAPES) * self.endings.chance(ending, 1 / ENDINGS)
        alone = self.words.chance(word, form / WORDS_A_FORM)
        after = self.previous(before)
        chance = _backed_off(self.pairs(pair), after, self.followers(before), alone)
        # Which class opens depends on the word before it: "Mr" raises a person's odds.
        usual = self.words.counts.sum(axis=0) + 1
        usual /= usual.sum()
        lift = (after / usual + OPENER_SMOOTHING) / (after.sum(axis=1, keepdims=True) + OPENER_SMOOTHING)
        return np.log(chance) + np.log(lift) * legal(len(usual))[0]


def hmm(lesson: Lesson, unlabelled: Sample | None = None) -> Hmm:
    """With `unlabelled` text, each round of EM adds its expected counts to those of the lesson."""
    views, known = _views(lesson.sample), np.eye(lesson.states, dtype=np.float32)[lesson.truth]
    moves = lesson.sample.chains.moves_in(lesson.truth, lesson.states)
    model = Hmm.count(views, known, moves)
    if unlabelled:
        views = np.hstack([views, _views(unlabelled)])
        weight = min(1, UNLABELLED_SHARE * len(known) / len(unlabelled))
        for _ in range(ROUNDS):
            expected = unlabelled.chains.posterior(model.scores(unlabelled), model.transitions)
            states = np.vstack([known, weight * expected.states])
            model = Hmm.count(views, states, moves + weight * expected.moved)
    return model


def _views(sample: Sample) -> Codes:
    """Rows for the shape, the ending, the word with its shape, that with the word before, and the word before."""
    facts = sample.facts
    word = combine("word", facts["word"], facts["shape"])
    pair = combine("pair", facts["word -1"], word)
    return np.stack([facts["shape"], facts["affix 1"], word, pair, facts["word -1"]])


def _backed_off(count: Floats, total: Floats, kinds: Floats, fallback: Floats | float) -> Floats:
    """Witten and Bell: the more kinds of thing were seen, the likelier is a new one."""
    kinds = kinds + (total < 1)
    return np.asarray((count + kinds * fallback) / (total + kinds))
