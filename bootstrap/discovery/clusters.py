"""Cluster the frequent terms and names by their words and contexts."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from bootstrap.arrays import Floats, Ints, number, top, unit
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.termhood import NAMES
from bootstrap.language.columns import average, incidence
from bootstrap.language.kinds import NOUNS
from bootstrap.language.profiles import KIND, Profiles, direction

MOST_PHRASES = 3000
LEAST_MENTIONS = 2
LEAST_MEMBERS = 4
TERMHOOD_WEIGHT = 0.5  # as a power, against the count
STEPS = 5
ALIKE = 0.7  # the cosine at which two clusters are one class


@dataclass(frozen=True)
class Things:
    """The noun phrases of a corpus, without overlaps. Most arrays have a row for each distinct phrase."""

    mentions: Ints  # in the index
    thing: Ints  # for each of `mentions`
    phrases: Ints  # in the index
    count: Floats  # of its mentions, each weighed by its document
    termhood: Floats
    vectors: Floats

    @classmethod
    def of(cls, candidates: Candidates, chance: Floats, weights: Floats) -> "Things":
        """`weights` says how much each document counts."""
        index, rows = candidates.index, candidates.rows
        heads = index.mentions.head[rows]
        nominal = np.isin(index.kinds[heads], NOUNS) & np.isin(candidates.built_in[heads], (-1, *NAMES))
        rows = rows[index.whole[rows] & nominal]
        rows = np.sort(index.apart(rows, index.wholeness[rows] + chance[candidates.at(rows)]))
        own, thing = np.unique(candidates.at(rows), return_inverse=True)
        vectors = direction(average(thing, len(own)) @ Profiles.fit(index).of(index)[rows])[:, KIND]
        count = np.bincount(thing, weights[index.mentions.document[rows]])
        return cls(rows, thing, candidates.phrases[own], count, chance[own], vectors)

    def foremost(self) -> Ints:
        worth = self.count * self.termhood**TERMHOOD_WEIGHT * (np.bincount(self.thing) >= LEAST_MENTIONS)
        return top(worth, MOST_PHRASES)


def cluster(things: Things) -> list[Ints]:
    """Ward's clusters, refined by k-means, and then joined where they are much alike."""
    chosen = things.foremost()
    if len(chosen) < 2 * LEAST_MEMBERS:
        return []
    vectors = things.vectors[chosen]
    tree = linkage(np.sqrt(distances(vectors)), "ward")
    label = number(fcluster(tree, int(np.sqrt(len(chosen))), "maxclust"))
    for _ in range(STEPS):
        label = number((vectors @ centres(vectors, label).T).argmax(axis=1))
    label = alike(centres(vectors, label), ALIKE)[label]
    return [chosen[label == one] for one in np.flatnonzero(np.bincount(label) >= LEAST_MEMBERS)]


def alike(vectors: Floats, cosine: float) -> Ints:
    """Group unit vectors so that all in a group have at least this cosine with each other."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    return number(fcluster(linkage(distances(vectors), "complete"), 1 - cosine, "distance"))


def distances(vectors: Floats) -> Floats:
    return np.maximum(squareform(1 - vectors @ vectors.T, checks=False), 0)


def centres(vectors: Floats, label: Ints) -> Floats:
    return unit(incidence(label, np.arange(len(label)), (label.max() + 1, len(label))) @ vectors)
