"""Read what each trigger says of the likely offers around it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bootstrap.arrays import Floats, Ints, best_first
from bootstrap.discourse.days import is_old
from bootstrap.discourse.drafts import Draft, Fill, Rulings, Signal
from bootstrap.discourse.modality import modalities
from bootstrap.discourse.offers import SCOPE, Offers
from bootstrap.discourse.roles import Role
from bootstrap.discourse.views import Views
from bootstrap.evidence import Hits
from bootstrap.language.index import Index
from bootstrap.task.spec import BUILT_IN_CLASSES, Event

ALSO_CLOSE = 2.6  # steps along the tree within which a filler belongs to a second trigger too
LONGEST_TITLE = 3  # steps from a word of a title up to the name that it describes


@dataclass(frozen=True)
class Story:
    """One scope of a document, which is merged on its own."""

    document: int
    cut: float  # the least chance of a filler
    partials: Sequence[Draft]  # in the text's order
    signals: Sequence[Signal]  # with or without fillers


@dataclass(frozen=True)
class Gatherer:
    index: Index
    events: Sequence[Event]
    roles: Sequence[Role]
    offers: Offers
    views: Views
    hits: Hits
    value_of: Callable[[int], str]  # of an offer

    def event_of(self, offer: int) -> int:
        """The event of the offer's nearest trigger, or else one that needs no trigger."""
        hit = self.views.sightings.hit[self.views.anchor[offer]]
        own = self.roles[self.offers.role[offer]].events
        if hit >= 0:
            return int(self.hits.event[hit])
        return next((number for number in own if not self.events[number].triggers), own[0])

    def stories(self, chances: Floats, cuts: Floats, rulings: Rulings) -> Iterator[Story]:
        """`cuts` holds the least chance of each role's fillers."""
        chances = chances.copy()
        chances[list(rulings.confirmed)], chances[list(rulings.refused)] = 1, 0
        nearest = self.views.sightings.hit[self.views.anchor]
        denied = {int(nearest[offer]) for offer, _ in rulings.no_event} - {-1}
        for document, offers in self._by_scope(chances, cuts):
            partials = self._partials(offers, chances, rulings, denied)
            stretches = sorted({partial.sentence // SCOPE for partial in partials})
            near = [signal for stretch in stretches for signal in self._stretches[document, stretch]]
            cut = float(cuts[self.offers.role[offers]].max())
            yield Story(document, cut, partials, [signal for signal in near if signal.hit not in denied])

    @cached_property
    def _starts(self) -> list[int]:
        return list(np.searchsorted(self.offers.owner, np.arange(len(self.offers) + 1)).tolist())

    @cached_property
    def _signals(self) -> list[Signal]:
        tokens, at = self.index.tokens, self.hits.token
        known = tokens.morph.where(lambda morph: "Definite=Def" in morph or "PronType=Dem" in morph)
        definite = tokens.has_child(known & tokens.dep.isin("det"))
        plural = tokens.morph.where(lambda morph: "Number=Plur" in morph)[at] & tokens.nominal[at]
        dated = np.isin(tokens.sentence[at], tokens.sentence[self._heads("@date")])
        columns = self.hits.event, tokens.sentences_before(at), self.hits.sense, definite[at], plural, dated
        event, sentence, sense, *marks = (column.tolist() for column in columns)
        rows = zip(range(len(at)), event, sentence, sense, modalities(tokens, at), *marks, strict=True)
        return [Signal(*row) for row in rows]

    @cached_property
    def _stretches(self) -> dict[tuple[int, int], list[Signal]]:
        found = defaultdict(list)
        documents = self.index.tokens.document[self.hits.token].tolist()
        for document, signal in zip(documents, self._signals, strict=True):
            found[document, signal.sentence // SCOPE].append(signal)
        return found

    @cached_property
    def _sighted(self) -> list[list[int]]:
        seen, tokens = self.views.sightings, self.index.tokens
        leader = self.index.contexts.leader[seen.head]
        agent = tokens.dep.isin("nsubj")[leader] | tokens.dep.isin("agent")[tokens.head[leader]]
        top, describes = seen.head, tokens.dep.isin("compound", "appos", "nmod")
        for _ in range(LONGEST_TITLE):
            top = np.where(describes[top], tokens.head[top], top)
        holder = np.where((top != seen.head) & np.isin(top, self._heads("@person")), top, -1)
        columns = seen.hit, seen.start, tokens.sentences_before(seen.start), leader, agent, holder
        return [column.tolist() for column in columns]

    def _heads(self, built_in: str) -> Ints:
        return np.asarray(self.index.mentions.head[self.index.built_in == BUILT_IN_CLASSES.index(built_in)])

    def _by_scope(self, chances: Floats, cuts: Floats) -> list[tuple[int, list[int]]]:
        """The accepted offers, of which no two share a word."""
        seen, taken = self.views.sightings, bytearray(self.index.tokens.size)
        scopes = defaultdict(list)
        whole = [any(self.events[e].one_per_document for e in role.events) for role in self.roles]
        likely = np.flatnonzero(chances > cuts[self.offers.role])
        for offer in likely[best_first(chances[likely])].tolist():
            own = slice(*self._starts[offer : offer + 2])
            runs = list(zip(seen.start[own].tolist(), seen.end[own].tolist(), strict=True))
            if chances[offer] == 1 or not any(1 in taken[start:end] for start, end in runs):
                for start, end in runs:
                    taken[start:end] = b"\1" * (end - start)
                scope = -1 if whole[self.offers.role[offer]] else int(self.offers.scope[offer])
                scopes[int(self.offers.document[offer]), scope].append(offer)
        return [(document, offers) for (document, _), offers in sorted(scopes.items())]

    def _partials(
        self, offers: list[int], chances: Floats, rulings: Rulings, denied: set[int]
    ) -> list[Draft]:
        """One partial template for each trigger that has a filler."""
        distance = self.views.sightings.distance
        hit_of, start_of, sentence_of, leader_of, agent_of, holder_of = self._sighted
        found: dict[tuple[int, int], list[Fill]] = defaultdict(list)
        for offer in offers:
            role, value = self.roles[self.offers.role[offer]], self.value_of(offer)
            own = range(*self._starts[offer : offer + 2])
            document = self.index.tokens.documents[self.offers.document[offer]]
            old = "@date" in role.classes and is_old(value, document)
            confirmed = offer in rulings.confirmed
            starts, sentences = (
                tuple(start_of[one] for one in own),
                frozenset(sentence_of[one] for one in own),
            )
            others = [one for one in own if distance[one] < ALSO_CLOSE]
            for one in dict.fromkeys([int(self.views.anchor[offer]), *others]):
                hit = hit_of[one]
                event = self._signals[hit].event if hit >= 0 else self.event_of(offer)
                if not confirmed and (hit in denied or (offer, event) in rulings.no_event):
                    continue
                fill = Fill(
                    offer,
                    role.slot,
                    value,
                    float(chances[offer]),
                    sighting=one,
                    distance=float(distance[one]),
                    start=start_of[one],
                    leader=leader_of[one],
                    tokens=starts,
                    sentences=sentences,
                    old=old,
                    holder=holder_of[one],
                    agent=bool(agent_of[one]),
                    confirmed=confirmed,
                    keys=rulings.keys.get(offer, frozenset()),
                )
                found[hit, rulings.confirmed.get(offer, event)].append(fill)
        partials = [
            Draft(event, self._signals[hit].sentence, (self._signals[hit],), tuple(fills))
            if hit >= 0
            else Draft(event, min(sentence_of[fill.sighting] for fill in fills), (), tuple(fills))
            for (hit, event), fills in sorted(found.items())
        ]
        return sorted(partials, key=lambda partial: partial.sentence)
