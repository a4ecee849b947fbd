"""The pairs whose answers would teach most."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from bootstrap.arrays import Floats, Ints, best_first, number
from bootstrap.discourse.coreference.traits import Traits
from bootstrap.language.columns import combine
from bootstrap.language.runs import Run

MOST_DOUBTS = 2000
NEARBY = 3  # sentences; a person must see both mentions at once
LONGEST = 15  # tokens in a mention that is asked about
REPEAT_DISCOUNT = 0.5  # for each better question about the same word in the same document


@dataclass(frozen=True)
class Doubt:
    first: Run
    second: Run
    worth: float  # at most 1, for an even chance


def best_of_each(groups: Ints, scores: Floats) -> Ints:
    """The position of each group's highest score; of equals, the last."""
    order = np.lexsort((scores, groups))
    return order[np.diff(groups[order], append=-1) != 0]


def doubts(traits: Traits, first: Ints, second: Ints, scores: Floats, settled: Ints) -> list[Doubt]:
    """Each mention that is not `settled`, with its best antecedent; the nearest to an even chance first."""
    m = traits.mentions
    best = best_of_each(second, scores)
    a, b = first[best], second[best]
    short = m.end - m.start <= LONGEST
    fair = (np.abs(traits.sentence[a] - traits.sentence[b]) <= NEARBY) & short[a] & short[b]
    fair &= (traits.host[a] < 0) & (traits.host[b] < 0) & ~np.isin(b, settled) & np.isfinite(scores[best])
    fair &= ~m.modifier[a] & ~m.modifier[b]  # whether two of these count as mentions is only a convention
    a, b, chance = a[fair], b[fair], expit(scores[best[fair]])
    worth = 4 * chance * (1 - chance)

    word = number(combine("word", traits.document[b], traits.word[b]))
    order = np.lexsort((-worth, word))
    worth[order] *= REPEAT_DISCOUNT ** (np.arange(len(order)) - np.searchsorted(word[order], word[order]))
    kept = best_first(worth)[:MOST_DOUBTS]
    earlier, later = np.minimum(a, b)[kept], np.maximum(a, b)[kept]
    columns = m.start[earlier], m.end[earlier], m.start[later], m.end[later], worth[kept]
    return [Doubt((s, e), (t, f), w) for s, e, t, f, w in zip(*(c.tolist() for c in columns), strict=True)]
