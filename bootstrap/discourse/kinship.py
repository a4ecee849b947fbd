"""What a corpus shows of how its events and slots go together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import log

import numpy as np

from bootstrap.discourse.drafts import Draft
from bootstrap.evidence import Hits
from bootstrap.language.tokens import Tokens
from bootstrap.task.spec import Event

VAGUE = 0.5  # the share of an event's documents that must use a commoner event's words too
DOING = 1 / 3  # the share of a slot's fillers that must be the doers in their clauses
SMOOTHING = 5.0  # partial templates that are imagined to have both slots, by chance and in fact


@dataclass(frozen=True)
class Kinship:
    vaguer: tuple[tuple[int, int], ...] = ()  # the first event is a vaguer way to speak of the second
    company: tuple[tuple[str, str, float], ...] = ()  # the log lift of two slots' sharing a trigger
    doers: tuple[str, ...] = ()  # slots whose fillers act, and so are often behind all of a story's events

    @cached_property
    def lift(self) -> dict[tuple[str, str], float]:
        return {pair: lift for a, b, lift in self.company for pair in ((a, b), (b, a))}

    def related(self, first: int, second: int) -> bool:
        """Whether one is a vaguer way to speak of the other, or a third is of both."""
        if (first, second) in self.vaguer or (second, first) in self.vaguer:
            return True
        return any(one == first and (vague, second) in self.vaguer for vague, one in self.vaguer)


def vaguer_events(tokens: Tokens, events: Sequence[Event], hits: Hits) -> tuple[tuple[int, int], ...]:
    """Pairs of events where the first is commoner, has the second's slots, and is mostly in its documents too.

    An event's commonest word counts wherever it stands, since a story that says "terror attack" once says
    "attack" from then on.
    """
    shape = len(tokens.documents), len(events)
    present = hits.presence(tokens.document, shape)
    spoken = present.copy()
    for event in np.unique(hits.event):
        word = np.bincount(tokens.lemma.ids[hits.token[hits.event == event]]).argmax()
        spoken[tokens.document[tokens.lemma.ids == word], event] = 1
    both, size, spread = spoken.T @ present, present.sum(axis=0), spoken.sum(axis=0)
    slots = [{slot.name for slot in event.slots} for event in events]
    return tuple(
        (first, second)
        for first in range(len(events))
        for second in range(len(events))
        if spread[first] > spread[second]
        and both[first, second] > VAGUE * size[second]
        and slots[second] <= slots[first]
    )


def doers(partials: Sequence[Draft]) -> tuple[str, ...]:
    fills = [fill for partial in partials for fill in partial.fills]
    acting = Counter(fill.slot for fill in fills if fill.agent)
    counts = Counter(fill.slot for fill in fills)
    return tuple(sorted(slot for slot, count in counts.items() if acting[slot] > DOING * count))


def slot_company(partials: Sequence[Draft]) -> tuple[tuple[str, str, float], ...]:
    alone = Counter(slot for partial in partials for slot in partial.own)
    both = Counter(pair for partial in partials for pair in combinations(sorted(partial.own), 2))
    lifts = {
        (a, b): log((both[a, b] + SMOOTHING) / (alone[a] * alone[b] / len(partials) + SMOOTHING))
        for a, b in combinations(sorted(alone), 2)
    }
    # Only triggers with some filler are counted, which lowers every pair's lift alike.
    usual = sum(lifts.values()) / max(len(lifts), 1)
    return tuple((a, b, lift - usual) for (a, b), lift in lifts.items())
