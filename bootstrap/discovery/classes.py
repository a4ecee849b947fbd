"""Describe each cluster as a class: its typical members, its name, and how it leans to the relevant text."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, best_first, unit
from bootstrap.discovered import FoundClass, as_name
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.clusters import Things, cluster
from bootstrap.discovery.termhood import NAMES
from bootstrap.language.columns import Column
from bootstrap.language.index import Index
from bootstrap.language.space import principal_axes
from bootstrap.task.spec import BUILT_IN_CLASSES

FAMILIARITY = 0.06  # the cosine that a member's typicality gains for each step in the log of its count
BUILT_IN_SHARE = 0.7  # of the mentions of a class of names, that the parser takes for names
OUTSKIRTS = 0.2  # another phrase is of a class if it is nearer the centre than this share of the members
SMOOTHING = 5.0  # mentions at the usual rate that are added to a class's own


@dataclass(frozen=True)
class Classes:
    found: tuple[FoundClass, ...]
    members: Sequence[Ints]  # the things of each
    centres: Floats

    def labels(self, candidates: Candidates, things: Things) -> Column:
        """For each token, the class of the mention that it heads. Classes of names give way to built-in ones."""
        index, label = candidates.index, 1 + candidates.built_in
        if self.found:
            cosines = things.vectors @ self.centres.T
            least = np.array([np.quantile(cosines[own, k], OUTSKIRTS) for k, own in enumerate(self.members)])
            nearest = np.where(
                cosines.max(axis=1) > least[cosines.argmax(axis=1)], cosines.argmax(axis=1), -1
            )
            for position, own in enumerate(self.members):
                nearest[own] = position
            codes = [
                BUILT_IN_CLASSES.index(one.built_in) if one.built_in else len(BUILT_IN_CLASSES) + position
                for position, one in enumerate(self.found)
            ]
            known = nearest[things.thing] >= 0
            label[index.mentions.head[things.mentions[known]]] = (
                1 + np.array(codes)[nearest[things.thing[known]]]
            )
        return Column(label, ["", *BUILT_IN_CLASSES, *(one.name for one in self.found)])


def find_classes(candidates: Candidates, things: Things, relevant: Bools | None) -> Classes:
    """The largest first, or else those that most set the `relevant` documents apart."""
    index = candidates.index
    groups = [_by_typicality(things, group) for group in cluster(things)]
    mentions = [things.mentions[np.isin(things.thing, group)] for group in groups]
    lifts = [None if relevant is None else _lift(index, own, relevant) for own in mentions]
    worth = [
        len(group) if lift is None else np.sqrt(len(group)) * np.log(lift)
        for group, lift in zip(groups, lifts, strict=True)
    ]
    order = best_first(np.array(worth))
    centres = unit(
        np.reshape([things.vectors[groups[k]].mean(axis=0) for k in order], (-1, things.vectors.shape[1]))
    )
    centre, axes = principal_axes(centres, 2)
    found: list[FoundClass] = []
    for k, (x, y) in zip(order, ((centres - centre) @ axes).tolist(), strict=True):
        built_in = _built_in(candidates.built_in[index.mentions.head[mentions[k]]])
        words = [*filter(None, [built_in]), *_heads(index, things, groups[k])]
        found.append(
            FoundClass(
                len(found) + 1,
                _fresh_name(words, [one.name for one in found]),
                tuple(dict.fromkeys(index.name(phrase) for phrase in things.phrases[groups[k]])),
                len(mentions[k]),
                (x, y),
                built_in,
                lifts[k],
            )
        )
    return Classes(tuple(found), [groups[k] for k in order], centres)


def _fresh_name(words: Sequence[str], taken: Collection[str]) -> str:
    """The first word that gives a free name for a file, or else the first with a number."""
    names = list(map(as_name, words))
    numbered = (f"{names[0]}{count}" for count in range(2, len(taken) + 3))
    folded = {name.casefold() for name in taken}
    return next(name for name in (*names, *numbered) if name.casefold() not in folded)


def _by_typicality(things: Things, group: Ints) -> Ints:
    cosine = things.vectors[group] @ unit(things.vectors[group].mean(axis=0))
    return group[best_first(cosine + FAMILIARITY * np.log(things.count[group]))]


def _heads(index: Index, things: Things, group: Ints) -> list[str]:
    """The nouns that head most of the typical members, which often say what kind of thing they are."""
    votes: Counter[str] = Counter()
    for rank, thing in enumerate(group.tolist()):
        head = index.mentions.head[index.mentions_of(things.phrases[thing])[0]]
        votes[index.tokens.lemma[head]] += np.log1p(things.count[thing]) / np.sqrt(rank + 5)
    return [word for word, _ in votes.most_common(3)]


def _built_in(kinds: Ints) -> str | None:
    shares = [(kinds == kind).mean() for kind in NAMES]
    return BUILT_IN_CLASSES[NAMES[np.argmax(shares)]] if sum(shares) > BUILT_IN_SHARE else None


def _lift(index: Index, mentions: Ints, relevant: Bools) -> float:
    share = np.clip(relevant[index.tokens.document].mean(), 1e-6, 1 - 1e-6)
    inside = relevant[index.mentions.document[mentions]].sum()
    return float((inside / share + SMOOTHING) / ((len(mentions) - inside) / (1 - share) + SMOOTHING))
