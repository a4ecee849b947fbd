"""The entities that could fill each role. One offer is one entity in one role."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Array, Bools, Floats, Ints, best_first, number
from bootstrap.discourse.extents import Extents
from bootstrap.discourse.roles import Role
from bootstrap.language.index import Index

LEAST_SCORE = -5.5
MOST_OFFERS = 12  # for one role in one scope
SCOPE = 60  # sentences. Offers compete within so long a stretch, so that a book is not read as one story


@dataclass(frozen=True)
class Fits:
    """How well each mention suits each role, as logs of probabilities. Matrices are mention by role."""

    kind: Floats  # it is of one of the role's classes
    edges: Floats  # it starts and ends as they do
    likeness: Floats
    closeness: Floats
    tagged: Floats
    seed: Bools


@dataclass(frozen=True)
class Offers:
    """Sorted by document. `owner` and `mentions` list each offer's mentions, its best first."""

    role: Ints
    owner: Ints
    mentions: Ints
    best: Ints
    document: Ints
    scope: Ints
    entity: Ints  # shared by offers of one entity in different roles

    def __len__(self) -> int:
        return len(self.role)

    def highest(self, values: Array, kind: type = np.float32) -> Array:
        """The highest of the values of each offer's mentions."""
        starts = np.searchsorted(self.owner, np.arange(len(self)))
        return np.asarray(np.maximum.reduceat(values, starts) if len(self) else values, kind)


def make_offers(index: Index, roles: Sequence[Role], fits: Fits, extents: Extents, entity_of: Ints) -> Offers:
    tokens, mentions = index.tokens, index.mentions
    place = tokens.sentences_before(mentions.start)
    stretch = number(mentions.document * (1 + place.max(initial=0)) + place // SCOPE)
    opening = stretch[np.searchsorted(mentions.document, mentions.document)]
    groups: list[tuple[int, int, list[int]]] = []
    preference = extents.preference(index)
    for column, role in enumerate(roles):
        score = fits.kind[:, column] + fits.edges[:, column] + preference[role.single]
        scope = opening if role.single else stretch
        for where, found in _by_scope(index, score, scope).items():
            groups += [
                (where, column, group) for group in _entities(index, found, score, entity_of)[:MOST_OFFERS]
            ]
    groups.sort(key=lambda group: (group[0], group[1], min(group[2])))

    owner = np.repeat(np.arange(len(groups)), [len(group) for *_, group in groups]).astype(int)
    members = np.array([mention for *_, group in groups for mention in group], int)
    scope, column, best, first = np.array([(s, c, g[0], min(g)) for s, c, g in groups], int).reshape(-1, 4).T
    return Offers(column, owner, members, best, mentions.document[best], scope, number(mentions.head[first]))


def _by_scope(index: Index, score: Floats, scope: Ints) -> dict[int, list[int]]:
    """The best mentions that do not overlap, best first."""
    rows = np.flatnonzero(score > LEAST_SCORE)
    found: dict[int, list[int]] = {}
    rows = index.apart(rows, score[rows])
    for mention, where in zip(rows.tolist(), scope[rows].tolist(), strict=True):
        found.setdefault(where, []).append(mention)
    return found


def _entities(index: Index, found: list[int], score: Floats, entity_of: Ints) -> list[list[int]]:
    """Join mentions of one phrase, abbreviations to their long forms, and names to their other forms."""
    mentions = index.mentions
    same: dict[int, list[int]] = {}
    for mention, phrase in zip(found, mentions.phrase[index.long_form[found]].tolist(), strict=True):
        same.setdefault(phrase, []).append(mention)
    groups: list[tuple[list[int], list[int], set[int]]] = []
    phrases = list(same.values())[: 2 * MOST_OFFERS]
    firsts = [group[0] for group in phrases]
    runs = zip(mentions.start[firsts].tolist(), mentions.end[firsts].tolist(), strict=True)
    spelled = [index.tokens.lower.ids[start:end].tolist() for start, end in runs]
    for words, group in sorted(zip(spelled, phrases, strict=True), key=lambda pair: -len(pair[0])):
        name = index.named[group[0]]
        chains = set(entity_of[mentions.head[group]].tolist()) - {-1} if name else set()
        for other, longer, other_chains in groups if name else ():
            part = longer[-len(words) :] == words or (index.named[other[0]] and longer[: len(words)] == words)
            if (part or chains & other_chains) and score[other[0]] > score[group[0]] - 1.5:
                other += group
                break
        else:
            groups.append((group, words, chains))
    order = best_first(np.array([max(map(score.item, group)) for group, *_ in groups]))
    return [groups[position][0] for position in order]
