"""Where each class's phrases start and end, learned from how its seeds stand among their rivals.

This is what says whether titles, articles and "Inc" belong to a phrase.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from bootstrap.arrays import Floats, Ints, group_max, ranges, thinned
from bootstrap.language.columns import incidence
from bootstrap.language.index import Index
from bootstrap.language.kinds import Kind

OCCURRENCES = 40  # of one seed
MOST_SEEDS = 200
WORD_DIMENSIONS = 96
WORD_SCALE = 3.0
SOFTNESS = 0.3  # a seed need be whole in only some of its occurrences
RIDGE = 1.0
SLACK = 1.0  # a mention with no rival is still doubted if it scores this far below a typical seed


@dataclass(frozen=True)
class Boundaries:
    edges: Floats  # edge feature by class
    words: Floats  # vector dimension by class: which words belong inside
    typical: Floats  # by class, a seed's score

    @classmethod
    def fit(cls, index: Index, members: Sequence[Ints]) -> "Boundaries":
        """`members` holds, for each class, the phrases that are known to be in it."""
        fitted = [_fit_class(index, thinned(phrases, MOST_SEEDS)) for phrases in members]
        weights = (
            np.array([w for w, _ in fitted], np.float32).reshape(-1, index.edges.shape[1] + WORD_DIMENSIONS).T
        )
        return cls(
            weights[:-WORD_DIMENSIONS], weights[-WORD_DIMENSIONS:], np.array([t for _, t in fitted], "f")
        )

    def fitness(self, index: Index) -> Floats:
        """Mention by class: the log odds of its edges against those of its best rival. At most zero."""
        mentions = index.mentions
        inside = np.cumsum(
            index.vectors[:, :WORD_DIMENSIONS] @ (WORD_SCALE * self.words), axis=0, dtype=float
        )
        inside = np.vstack([np.zeros((1, len(self.typical))), inside])
        score = (
            index.wholeness[:, None]
            + index.edges @ self.edges
            + (inside[mentions.end] - inside[mentions.start])
        )
        score = score.astype(np.float32)
        owner, token = mentions.inside
        best = group_max(token, score[owner], index.tokens.size, -np.inf)
        return np.minimum(score - np.maximum(best[mentions.head], self.typical - SLACK), 0)


def _fit_class(index: Index, phrases: Ints) -> tuple[Floats, float]:
    mentions, size = index.mentions, index.edges.shape[1] + WORD_DIMENSIONS
    found = [thinned(index.mentions_of(phrase), OCCURRENCES) for phrase in phrases]
    if not found:
        return np.zeros(size), 0.0
    seed, at = np.repeat(np.arange(len(found)), [len(some) for some in found]), np.concatenate(found)

    head = mentions.head[at]
    nearby = np.searchsorted(mentions.start, np.minimum(head - 12, mentions.start[at]))
    group, rivals = ranges(nearby, np.searchsorted(mentions.start, head, side="right"))
    group, rivals = (part[mentions.end[rivals] > head[group]] for part in (group, rivals))
    true = rivals == at[group]
    edges = index.edges[rivals]
    within = incidence(
        *ranges(mentions.start[rivals], mentions.end[rivals]), (len(rivals), index.tokens.size)
    )
    words = WORD_SCALE * (within @ index.vectors)[:, :WORD_DIMENSIONS].astype(float)

    # A seed that is one common word says nothing about where phrases end.
    common = (mentions.end - mentions.start == 1)[at] & np.isin(
        index.kinds[head], (Kind.NOUN, Kind.ADJECTIVE)
    )
    telling = np.bincount(seed, common) < 0.5 * np.bincount(seed)
    weight = telling * min(1.0, 30 / max(telling.sum(), 1))

    def score(weights: Floats) -> Floats:
        return (
            index.wholeness[rivals] + edges @ weights[:-WORD_DIMENSIONS] + words @ weights[-WORD_DIMENSIONS:]
        )

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = score(weights)
        odds = np.exp(np.maximum(scores - group_max(group, scores, len(at), -np.inf)[group], -50))
        chance = odds / np.bincount(group, odds)[group]
        soft = chance[true] ** SOFTNESS
        total = np.bincount(seed, soft)
        slope = (soft * (weight / total)[seed])[group] * (chance - true)
        value = RIDGE * weights @ weights - weight @ np.log(total) / SOFTNESS
        return float(value), np.concatenate([edges.T @ slope, words.T @ slope]) + 2 * RIDGE * weights

    weights = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    return weights, float(np.median(group_max(seed, score(weights)[true], len(found), -np.inf)))
