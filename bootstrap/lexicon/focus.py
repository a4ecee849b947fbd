"""Narrow a class whose seeds all lie in one corner of the phrases that resemble them.

"Taliban" and "Boko Haram" resemble every organisation. But had the user meant all organisations, a seed that
is held out would rank anywhere among them, along the line that best parts the other seeds from the rest. If
held-out seeds always rank near the top, only the top was meant.
"""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats, Ints, best_first, thinned
from bootstrap.lexicon.pool import Pool
from bootstrap.regression import Linear, rows_of

# Each is a mean rank of held-out seeds, as a share of the neighbours.
BROAD = 0.17  # from here on, a class keeps all its neighbours
SHAPELESS = 0.25  # from here on, closeness to the seeds says nothing
LEAST_REACH = 3.0  # a narrow class keeps at least this many times that rank
SHRINKAGE = 3.0
PATTERN_WEIGHT = 0.7  # beside the vectors' one
PATTERN_SMOOTHING = 3.0
LEAST_SEEDS, MOST_SEEDS = 5, 60
LEAST_NEIGHBOURS = 20
LEAST_MEMBERS = 40
NO_EDGE = -100.0


@dataclass(frozen=True)
class Focus:
    closeness: Linear  # to the seeds, in standard deviations of the neighbours, from vectors and patterns
    edge: float = NO_EDGE  # the closeness at which the class ends
    narrowness: float = 0.0  # from zero to one


def no_focus(pool: Pool) -> Focus:
    size = sum(block.shape[1] for block in pool.blocks)
    return Focus(Linear(np.zeros(size, np.float32), np.zeros((), np.float32)))


def focus(pool: Pool, neighbours: Ints, seeds: Ints) -> Focus:
    if len(seeds) < LEAST_SEEDS or len(neighbours) < LEAST_NEIGHBOURS:
        return no_focus(pool)
    mass = (pool.frequency[neighbours] + 0.1) ** 0.7
    mass /= mass.sum()
    near = rows_of(pool.blocks, neighbours)
    line, rank = _line(near[0], mass, pool.vectors[thinned(seeds, MOST_SEEDS)])

    def deviation(scores: Floats) -> float:
        return float(np.sqrt(mass @ (scores - mass @ scores) ** 2)) + 1e-6

    odds = _pattern_odds(pool, neighbours, seeds)
    weights = np.concatenate(
        [line / deviation(near[0] @ line), PATTERN_WEIGHT * odds / deviation(near[1] @ odds)]
    )
    weights /= deviation(Linear(weights, np.zeros(()))(near))
    scores = Linear(weights, np.zeros(()))(near)
    closeness = Linear(weights.astype(np.float32), np.asarray(-mass @ scores, np.float32))

    share, order = max((rank / BROAD) ** 1.5, LEAST_REACH * rank), best_first(scores)
    share = max(share, mass[order[:LEAST_MEMBERS]].sum())
    edge = closeness(near)[order[np.searchsorted(np.cumsum(mass[order]), share)]] if share < 0.99 else NO_EDGE
    return Focus(closeness, float(edge), float(np.clip(2 * (1 - rank / SHAPELESS), 0, 1)))


def _line(neighbours: Floats, mass: Floats, seeds: Floats) -> tuple[Floats, float]:
    """Fisher's discriminant of the seeds from their neighbours, and the mean rank of a held-out seed on it."""
    centre = mass @ neighbours
    neighbours, seeds = neighbours - centre, seeds - centre
    spread = (neighbours * mass[:, None]).T @ neighbours
    inverse = np.linalg.inv(
        spread + SHRINKAGE * (np.trace(spread) / len(spread) + 1e-9) * np.eye(len(spread))
    )
    held_out = (seeds.sum(axis=0) - seeds) @ inverse
    ranks = mass @ (neighbours @ held_out.T > (seeds * held_out).sum(axis=1))
    return inverse @ seeds.mean(axis=0), float((ranks.sum() + 0.1) / (len(ranks) + 0.2))


def _pattern_odds(pool: Pool, neighbours: Ints, seeds: Ints) -> Floats:
    """The log of how much more each pattern favours the seeds than their neighbours. One seed's word is half."""
    ours, theirs = (pool.counts[rows].log1p().sum(axis=0) for rows in (seeds, neighbours))
    rate = (ours.sum() + 1e-9) / (ours.sum() + theirs.sum() + 1e-9)
    odds = np.log((ours / rate + PATTERN_SMOOTHING) / (ours + theirs + PATTERN_SMOOTHING))
    return np.where(pool.counts[seeds].sign().sum(axis=0) == 1, odds / 2, odds)
