"""Merge a story's partial templates into its events. A method is a judge of pairs and a way to group them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, inf

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.discourse import partitions
from bootstrap.discourse.affinity import AFFINITY, affinity_cues, conflict, may_merge
from bootstrap.discourse.drafts import Draft, is_relation, subject_of, weigh
from bootstrap.discourse.finishing import (
    WORTH,
    believed,
    merged,
    says_enough,
    trimmed,
    with_doers,
    worth_cues,
)
from bootstrap.discourse.kinship import Kinship
from bootstrap.discourse.partials import Story
from bootstrap.discourse.relations import PAIRING, chosen, pairs
from bootstrap.discourse.roles import Role
from bootstrap.discourse.subjects import split
from bootstrap.discourse.tree import Tree
from bootstrap.methods import AUTO
from bootstrap.task.spec import Event

STRATEGIES: Mapping[str, partitions.Strategy] = {
    AUTO: partitions.best_average,
    "unify": partitions.most_recent,
    "wrap-up": partitions.best_link,
    "kehler": partitions.likeliest,
}
LEAST_WORTH = 0.22  # the least confidence of a template that is reported
DRAFT_CUT, RELATION_CUT = 0.85, 0.001  # as shares of the cut for a form's fillers
MOST_PARTS = 40  # partial templates that are compared with each other, which bounds the cost of a dense text
VOUCHED = 50.0  # the log odds that two partial templates are one, where the user accepted them as one

Cues = Mapping[str, float]


@dataclass(frozen=True)
class Merger:
    method: str = AUTO
    kinship: Kinship = field(default_factory=Kinship)
    affinity: Mapping[str, float] = field(default_factory=lambda: AFFINITY)
    worth: Mapping[str, float] = field(default_factory=lambda: WORTH)
    pairing: Mapping[str, float] = field(default_factory=lambda: PAIRING)
    tree: Tree | None = None
    leniency: float = 1.0  # answers make the fillers' chances lower and truer, so the bars fall with them

    def cuts(self, cut: float, roles: Sequence[Role], events: Sequence[Event]) -> Floats:
        """The least chance of each role's fillers. It is lower where their template is judged again as a whole."""

        def share(event: Event) -> float:
            if event.one_per_document:
                return 1.0
            return RELATION_CUT if is_relation(event) else DRAFT_CUT * self.leniency

        return cut * np.array([max(share(events[event]) for event in role.events) for role in roles])

    def events(self, story: Story, events: Sequence[Event]) -> list[tuple[Draft, float]]:
        """The drafts that are worth reporting, each with its confidence."""
        drafts = self.drafts(story, events)
        kept = [
            (draft, worth)
            for draft, cues in drafts
            if (worth := 1.0 if draft.confirmed else _chance(self.worth, cues))
            > LEAST_WORTH * self.leniency**3
            or events[draft.event].one_per_document
        ]
        found = []
        for draft, worth in kept:
            if not (event := events[draft.event]).one_per_document:
                draft = with_doers(draft, [other for other, _ in drafts], event, self.kinship)
                draft = believed(draft, worth, story.cut)
            if says_enough(draft, event):  # doubt may have left it only a date
                found.append((draft, worth))
        paired = [(draft, _chance(self.pairing, cues)) for draft, cues in relations(story, events)]
        return found + chosen(paired)

    def drafts(self, story: Story, events: Sequence[Event]) -> list[tuple[Draft, Cues]]:
        """Every event that the story may report, but for relations, with the cues to its worth."""
        parts = mergeable(story, events)
        groups = [
            [some[at] for at in group]
            for some in (parts[start : start + MOST_PARTS] for start in range(0, len(parts), MOST_PARTS))
            for group in STRATEGIES[self.method](self.odds(some, events))
        ]
        groups = _reunited(groups)
        for number, event in enumerate(events):
            if event.one_per_document and (whole := [p for p in story.partials if p.event == number]):
                groups.append(whole)
        busy = {signal.hit for partial in story.partials for signal in partial.signals}
        idle = [signal for signal in story.signals if signal.hit not in busy]
        drafts = [merged(group, idle, events, self.kinship) for group in groups]
        drafts = [trimmed(draft, events[draft.event]) for draft in drafts]
        drafts = [draft for draft in drafts if says_enough(draft, events[draft.event])]
        return list(zip(drafts, worth_cues(drafts, events), strict=True))

    def candidates(self, parts: Sequence[Draft], events: Sequence[Event]) -> Iterator[tuple[int, int, Cues]]:
        """The pairs that may merge."""
        for b, second in enumerate(parts):
            for a in range(max(b - MOST_PARTS, 0), b):
                if may_merge(parts[a], second, events, self.kinship):
                    yield a, b, affinity_cues(parts[a], second, events, self.kinship)

    def odds(self, parts: Sequence[Draft], events: Sequence[Event]) -> list[list[float]]:
        found = list(self.candidates(parts, events))
        scores = [weigh(self.affinity, cues) for *_, cues in found]
        if self.method == "unify":
            scores = [0 if _unifies(parts[a], parts[b], cues, events) else -inf for a, b, cues in found]
        elif self.tree and found:
            blank = np.zeros(len(found))
            scores = self.tree(table_of([cues for *_, cues in found], AFFINITY), blank, blank).tolist()
        odds = [[-inf] * len(parts) for _ in parts]
        for (a, b, _), score in zip(found, scores, strict=True):
            odds[a][b] = odds[b][a] = VOUCHED if parts[a].keys & parts[b].keys else score
        return odds


def mergeable(story: Story, events: Sequence[Event]) -> list[Draft]:
    """The partial templates of those events of which a story may have any number."""
    parts: list[Draft] = []
    for partial in story.partials:
        event = events[partial.event]
        if not (event.one_per_document or is_relation(event)):
            subject = subject_of(event)
            parts += split(partial, subject) if subject else [partial]
    return parts


def relations(story: Story, events: Sequence[Event]) -> Iterator[tuple[Draft, Cues]]:
    for number, event in enumerate(events):
        if is_relation(event):
            yield from pairs([partial for partial in story.partials if partial.event == number], event)


def table_of(rows: Sequence[Cues], names: Cues) -> Floats:
    return np.array([[cues[name] for name in names] for cues in rows], np.float32).reshape(-1, len(names))


def _reunited(groups: list[list[Draft]]) -> list[list[Draft]]:
    """Whatever the method decided, fills that the user accepted as one template stay in one."""
    joined: list[list[Draft]] = []
    for group in groups:
        keys = {key for part in group for key in part.keys}
        same = [other for other in joined if any(part.keys & keys for part in other)]
        whole = sorted((part for some in (*same, group) for part in some), key=lambda part: part.sentence)
        joined = [other for other in joined if other not in same] + [whole if same else group]
    return joined


def _unifies(first: Draft, second: Draft, cues: Cues, events: Sequence[Event]) -> bool:
    if cues["siblings"] or cues["misfit"] or cues["other age"]:
        return False
    return not any(conflict(first, second, slot) for slot in events[first.event].slots)


def _chance(weights: Cues, cues: Cues) -> float:
    return 1 / (1 + exp(-weigh(weights, cues)))
