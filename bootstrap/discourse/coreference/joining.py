"""From scored pairs to entities: the best links first, and none that brings a contradiction."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from bootstrap.arrays import Bools, Floats, Ints, number, roots
from bootstrap.discourse.coreference.traits import Traits
from bootstrap.language.columns import incidence

# Log odds. A missed link costs a chain more than a false one does, so it takes less than an even chance.
LINK_ODDS = -1.0
FIRM_ODDS = 0.0
NAME_ODDS = 1.0


class Entities:
    """Disjoint sets of mentions."""

    def __init__(self, traits: Traits) -> None:
        self._parent = list(range(traits.size))
        self._apart: dict[int, set[int]] = {}
        # An entity has at most one value of each. Zero is unknown.
        self._values = [(traits.gender * traits.natural_gender).tolist(), traits.given_name.tolist()]

    def find(self, mention: int) -> int:
        parent = self._parent
        while parent[mention] != mention:
            parent[mention] = parent[parent[mention]]
            mention = parent[mention]
        return mention

    def separate(self, first: int, second: int) -> None:
        self._apart.setdefault(self.find(first), set()).add(second)
        self._apart.setdefault(self.find(second), set()).add(first)

    def join(self, first: int, second: int, judged: bool = False) -> bool:
        """Whether the two are now one entity."""
        kept, lost = sorted((self.find(first), self.find(second)))
        if kept == lost:
            return True
        if not judged:
            if any(v[kept] and v[lost] and v[kept] != v[lost] for v in self._values):
                return False
            if lost in self._apart and any(self.find(other) == kept for other in self._apart[lost]):
                return False
        self._parent[lost] = kept
        for values in self._values:
            values[kept] = values[kept] or values[lost]
        if lost in self._apart:
            self._apart.setdefault(kept, set()).update(self._apart.pop(lost))
        return True

    def numbered(self) -> Ints:
        return number(roots(np.array(self._parent, int)))


def join(
    traits: Traits, first: Ints, second: Ints, scores: Floats, judged: tuple[Ints, Ints, Bools]
) -> tuple[Ints, Ints]:
    """Each mention's entity, and the part of that entity which its firm links hold together."""
    entities = Entities(traits)
    a_judged, b_judged, same = judged
    firm = list(zip(a_judged[same].tolist(), b_judged[same].tolist(), strict=True))
    for a, b in firm:
        entities.join(a, b, judged=True)
    for a, b in zip(a_judged[~same].tolist(), b_judged[~same].tolist(), strict=True):
        entities.separate(a, b)
    apposed = np.flatnonzero(traits.host >= 0)
    firm += filter(
        lambda pair: entities.join(*pair), zip(traits.host[apposed].tolist(), apposed.tolist(), strict=True)
    )

    # Names go first, so that a stray pronoun cannot part two mentions of one name.
    likely = np.flatnonzero(scores > LINK_ODDS)
    order = likely[
        np.lexsort((np.abs(second - first)[likely], -scores[likely], ~traits.name[second[likely]]))
    ]
    # A mention takes one antecedent, but a name takes all that are beyond doubt.
    also = traits.name[second] & (scores > NAME_ODDS)
    placed = [False] * traits.size
    columns = (first, second, also, scores > FIRM_ODDS)
    for a, b, further, sure in zip(*(column[order].tolist() for column in columns), strict=True):
        if (further or not placed[b]) and entities.join(a, b):
            placed[b] = True
            if sure:
                firm.append((a, b))
    rows, others = np.array(firm, int).reshape(-1, 2).T
    parts = connected_components(incidence(rows, others, (traits.size, traits.size)), directed=False)[1]
    return entities.numbered(), parts
