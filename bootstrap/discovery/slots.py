"""An event's slots: the roles of its verbs that a few classes fill."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Floats, Ints, best_first, number
from bootstrap.discovered import SEEDS, FoundSlot
from bootstrap.discovery.clusters import Things
from bootstrap.language.columns import Column, incidence
from bootstrap.language.index import Index
from bootstrap.language.predicates import OBJECT, SUBJECT, Predicates
from bootstrap.task.spec import BUILT_IN_CLASSES

LEAST_FILLS = 2
LEAST_SHARE = 0.07  # of an event's clauses, that one class must fill in one role
BESIDE_BEST = 0.35  # a role's other classes need this share of its best class's count
MOST_SLOTS, MOST_CLASSES, FILLERS = 5, 3, 4
PREFERENCE = 3.0  # how many times oftener than with other verbs a found class must fill its role
VALUES = ("@date", "@time", "@money", "@percent")
VAGUE = ("", "@number")


class Arguments:
    """The verbs' arguments, with terms and names collapsed to their classes."""

    def __init__(self, index: Index, things: Things, labels: Column) -> None:
        self.index, self.labels, self.links = index, labels, Predicates.of(index.contexts)
        self._mention = np.full(index.tokens.size, -1)
        for rows in (np.flatnonzero(index.built_in >= 0), things.mentions):
            self._mention[index.mentions.head[rows]] = rows
        typed = ~labels.isin(*VAGUE) & (self._mention >= 0)
        self._rows = np.flatnonzero(
            typed[self.links.argument] & index.tokens.pos.isin("VERB")[self.links.governor]
        )
        self._termhood = np.ones(index.tokens.size)
        self._termhood[index.mentions.head[things.mentions]] = things.termhood[things.thing]

    def substance(self) -> Floats:
        """For each token, how far terms and names fill its arguments: from none to one."""
        weights = np.sqrt(self._termhood[self.links.argument[self._rows]])
        return (
            np.minimum(np.bincount(self.links.governor[self._rows], weights, self.index.tokens.size), 2) / 2
        )

    def frames(self) -> csr_array:
        """Token by each pair of a role and a class."""
        links, rows = self.links, self._rows
        pair = number(links.role.ids[rows] * len(self.labels.names) + self.labels.ids[links.argument[rows]])
        return incidence(links.governor[rows], pair, (self.index.tokens.size, pair.max(initial=0) + 1))

    def slots(self, verbs: Ints) -> tuple[FoundSlot, ...]:
        """A class goes to only one slot, since `learn` tells slots apart by their classes."""
        fills = self._fills(self._of(verbs))
        places: dict[str, list[str]] = {}
        for (place, name), rows in sorted(fills.items(), key=lambda pair: -len(pair[1])):
            own = places.get(place, [])
            best = len(fills[place, own[0]]) if own else 0
            common = len(rows) >= max(LEAST_FILLS, LEAST_SHARE * len(verbs), BESIDE_BEST * best)
            preferred = (
                name in BUILT_IN_CLASSES or len(rows) / len(verbs) > PREFERENCE * self._usual[place, name]
            )
            free = len(own) < MOST_CLASSES and not any(name in some for some in places.values())
            if common and preferred and free:
                places[place] = [*own, name]
        return tuple(
            self._slot(names, np.concatenate([fills[place, name] for name in names]))
            for place, names in list(places.items())[:MOST_SLOTS]
        )

    def fullest(self, verbs: Ints, slots: Sequence[FoundSlot], count: int) -> list[int]:
        """The verbs that fill the most slots, each from another document."""
        wanted = {(slot.role, name) for slot in slots for name in slot.classes}
        links, filled = self.links, np.zeros(len(verbs))
        fills = {(links.governor[k], links.role[k], self.labels[links.argument[k]]) for k in self._of(verbs)}
        for verb, _ in {(verb, role) for verb, role, name in fills if (role, name) in wanted}:
            filled[np.searchsorted(verbs, verb)] += 1
        ranked = verbs[best_first(filled)]
        firsts = np.unique(self.index.tokens.document[ranked], return_index=True)[1]
        return ranked[np.sort(firsts)[:count]].tolist()

    def _slot(self, names: Sequence[str], rows: Ints) -> FoundSlot:
        heads = self.links.argument[rows]
        found = heads[[name not in BUILT_IN_CLASSES for name in self.labels.take(heads)]]
        role = Counter(self.links.role.take(rows)).most_common(1)[0][0]
        return FoundSlot(
            role, tuple(names), len(rows), self._commonest(heads, FILLERS), self._commonest(found, SEEDS)
        )

    def _commonest(self, heads: Ints, most: int) -> tuple[str, ...]:
        phrases = Counter(self.index.mentions.phrase[self._mention[heads]].tolist())
        return tuple(self.index.name(phrase) for phrase, _ in phrases.most_common(most))

    def _of(self, verbs: Ints) -> Ints:
        return self._rows[np.isin(self.links.governor[self._rows], verbs)]

    def _fills(self, rows: Ints) -> dict[tuple[str, str], list[int]]:
        """These links by their place in the clause, and their class. A time or a place may have any preposition."""
        fills: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        roles, names = self.links.role.take(rows), self.labels.take(self.links.argument[rows])
        for row, role, name in zip(rows.tolist(), roles, names, strict=True):
            apart = name in VALUES or (name == "@place" and role not in (SUBJECT, OBJECT))
            fills[name if apart else role, name].append(row)
        return fills

    @cached_property
    def _usual(self) -> dict[tuple[str, str], float]:
        """The share of all verbs that have each fill."""
        verbs = self.index.tokens.pos.isin("VERB").sum()
        return {key: len(rows) / verbs for key, rows in self._fills(self._rows).items()}
