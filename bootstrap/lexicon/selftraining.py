"""The default lexicon learner: mutual bootstrapping in which vectors and patterns teach each other.

The first rounds widen a circle around each class's seeds. Phrases far outside every circle make a negative
class. Then one classifier learns the classes from the phrases' vectors, and another from their patterns.
Together they relabel all phrases, until few change.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from bootstrap.arrays import Bools, Floats, Ints, best_first, in_threads, winners
from bootstrap.evidence import NEVER
from bootstrap.lexicon.likeness import MARGIN, Likeness
from bootstrap.lexicon.pool import Growth, Pool, rlogf
from bootstrap.regression import Blocks, Linear, fit_logistic, rows_of

CIRCLES = (0.85, 0.7, MARGIN)  # the likeness that admits a phrase, in the first rounds
OUTSIDE = 0.45  # the likeness under which a phrase starts in the negative class
CONFIDENT = 0.7
MOST_ROUNDS = 8
SETTLED = 0.02  # the share of members that may change in the last round
PATTERNS_A_ROUND = 8
LEAST_PATTERN_SCORE = 0.3
VECTOR_VOTE, PATTERN_VOTE = 0.8, 0.6
LEAST_PHRASES = 3  # that a pattern must extract to have a vote
VERDICT_WEIGHT = 1.5  # log odds, for a phrase that only ever stands in patterns that the user accepted
SEED_WEIGHT = 12.0
VECTOR_RIDGE, PATTERN_RIDGE = 0.25, 0.15
MOST_NEGATIVES = 12_000


@dataclass(frozen=True)
class Classifier:
    """Gives any phrase or mention its log odds for each class, against the negative class."""

    linear: Linear
    likeness: Likeness

    def __call__(self, blocks: Blocks) -> Floats:
        scores = self.linear(blocks)
        return scores[:, :-1] - scores[:, -1:]


def grow(pool: Pool) -> Growth:
    likeness = Likeness.fit(pool)
    ratio = likeness(pool.blocks) * pool.eligible
    known = pool.known()
    phrase_round = np.where(known, 0, NEVER)
    pattern_round = np.where(pool.verdicts > 0, 0, NEVER)
    extracts = pool.counts.sign()
    outside = ratio.max(axis=1) < OUTSIDE
    claimed = likeness.claims(ratio)
    score = known.astype(np.float32)
    stopped = f"it reached its limit of {MOST_ROUNDS} rounds"
    for number in range(1, MOST_ROUNDS + 1):
        before = phrase_round != NEVER
        _take_patterns(rlogf(extracts, before) * (pool.verdicts >= 0), pattern_round, number)
        if number <= len(CIRCLES):
            members = claimed & (ratio > CIRCLES[number - 1])
            sure = members
        else:
            classifier = fit(pool, sure, outside, likeness)
            odds = classifier(pool.blocks)
            score = chances(np.where(pool.eligible, odds, -np.inf))
            total = score.sum(axis=1, keepdims=True)
            members = winners(score) & (total > 0.5)
            sure, outside = members & (total > CONFIDENT) & (score > 0.5), total[:, 0] < 1 - CONFIDENT
        members = np.where(known.any(axis=1, keepdims=True), known, members)
        phrase_round = np.where(members, np.where(before, phrase_round, number), NEVER)
        if number > len(CIRCLES) + 1 and (members != before).sum() <= SETTLED * members.sum():
            stopped = f"its last round changed fewer than {SETTLED:.0%} of the entries"
            break
    return Growth(
        np.where(known, 1, score).astype(np.float32), phrase_round, pattern_round, stopped, exhaustive=True
    )


def classifier_of(pool: Pool, growth: Growth) -> Classifier:
    """A classifier that carries any method's lexicons over to other phrases."""
    total = growth.score.sum(axis=1)
    likeness = Likeness.fit(pool)
    outside = total < 1 - CONFIDENT
    if not growth.exhaustive:
        outside &= likeness(pool.blocks).max(axis=1) < OUTSIDE
    members = growth.members & (total[:, None] > (CONFIDENT if growth.exhaustive else 0))
    return fit(pool, members, outside, likeness)


def fit(pool: Pool, members: Bools, outside: Bools, likeness: Likeness) -> Classifier:
    """Learn the classes from their `members`, and the negative class from the phrases `outside`."""
    known = pool.known()
    given = np.asarray(known.any(axis=1))
    members = np.where(given[:, None], known, members)
    inside = members.any(axis=1)
    negatives = np.flatnonzero(outside & ~inside)
    stride = 1 + len(negatives) // MOST_NEGATIVES
    rows = np.union1d(np.flatnonzero(inside | (pool.judged & outside)), negatives[::stride])
    targets = np.column_stack([members, ~inside])[rows].astype(np.float32)
    weight = np.where(pool.judged, SEED_WEIGHT, pool.weight * np.where(inside, 1, stride))[rows]

    targets /= targets.sum(axis=1, keepdims=True)
    vectors, shares = rows_of(pool.blocks, rows)
    common = np.flatnonzero((shares > 0).sum(axis=0) >= LEAST_PHRASES)

    # Fitted as one, the vectors would explain every label, and the patterns would never correct them.
    views = (vectors, VECTOR_RIDGE), (shares[:, common], PATTERN_RIDGE)
    by_vector, by_pattern = in_threads(
        lambda view: fit_logistic(view[:1], targets, view[1], weight, steps=20), views
    )
    pattern_weights = np.zeros((shares.shape[1], targets.shape[1]), np.float32)
    pattern_weights[common] = PATTERN_VOTE * by_pattern.weights
    own = pattern_weights[:, :-1]
    own[:] = np.where(pool.verdicts < 0, np.minimum(own, 0), own) + VERDICT_WEIGHT * (pool.verdicts > 0)
    prior = np.log(weight @ targets + 1)
    intercept = (
        prior + VECTOR_VOTE * (by_vector.intercept - prior) + PATTERN_VOTE * (by_pattern.intercept - prior)
    )
    weights = np.vstack([VECTOR_VOTE * by_vector.weights, pattern_weights])
    return Classifier(Linear(weights, intercept.astype(np.float32)), likeness)


def chances(odds: Floats) -> Floats:
    """Each class's probability; what is left over is the negative class's."""
    return np.asarray(softmax(np.column_stack([odds, np.zeros(len(odds), odds.dtype)]), axis=1)[:, :-1])


def _take_patterns(scores: Floats, pattern_round: Ints, number: int) -> None:
    for column in range(scores.shape[1]):
        new = np.flatnonzero((pattern_round[:, column] == NEVER) & (scores[:, column] > LEAST_PATTERN_SCORE))
        pattern_round[new[best_first(scores[new, column])[:PATTERNS_A_ROUND]], column] = number
