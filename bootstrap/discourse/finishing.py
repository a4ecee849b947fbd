"""Make one draft of a group of partial templates: its type, its trigger, its fillers and its worth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log, log1p

from bootstrap.discourse.affinity import conflict
from bootstrap.discourse.drafts import LEAD, Draft, Fill, Signal, is_circumstance, subject_of
from bootstrap.discourse.kinship import Kinship
from bootstrap.discourse.subjects import describing
from bootstrap.language.letters import singular
from bootstrap.task.spec import Event

SPECIFIC = 6.0  # how much more a specific trigger says of the type than a vague one
IDLE = 0.5  # the say of a trigger that has no filler of its own
SAME_REPORT = 1  # sentences within which it is taken to speak of the same event
SURE = 0.7  # the least chance of a doer that is lent to a story's other events
BORROWED = 0.8  # how much of that chance it keeps there
DOUBT = 0.75  # the power of a template's worth that discounts its fillers
LOOSE = 0.6  # the discount of a filler that is joined to no trigger

# Log odds, for each cue, that a draft is a real event of its type.
WORTH = {
    "bias": 0.0,
    "best": 1.0,
    "mass": 0.3,
    "own": 0.5,
    "sense": 0.5,
    "triggers": 0.7,
    "lateness": -0.5,
    "repeated": -1.0,
    "unreal": -0.5,
    "plural": -1.0,
    "alone": -1.0,
    "no subject": -2.0,
}


def merged(
    group: Sequence[Draft], idle: Sequence[Signal], events: Sequence[Event], kinship: Kinship
) -> Draft:
    """The signals of the draft's own type come first, and the one that says most, and soonest, leads them."""
    support = {
        signal: signal.sense * (IDLE + sum(fills[0].chance for fills in partial.own.values()))
        for partial in group
        for signal in partial.signals
    }
    types = {partial.event for partial in group}
    confirmed = next((partial.event for partial in group if partial.confirmed), None)
    sentences = {p.sentence + step for p in group for step in range(-SAME_REPORT, SAME_REPORT + 1)}
    for signal in idle:
        related = signal.event in types or any((one, signal.event) in kinship.vaguer for one in types)
        if related and signal.sentence in sentences:
            support[signal] = signal.sense * IDLE
    votes: dict[int, float] = defaultdict(float, dict.fromkeys(sorted(types), 0.0))
    for signal, say in support.items():
        votes[signal.event] += say * (SPECIFIC if any(signal.event == b for _, b in kinship.vaguer) else 1)
    event = max(votes, key=votes.__getitem__) if confirmed is None else confirmed
    signals = sorted(
        support, key=lambda signal: (signal.event != event, -support[signal] / (LEAD + signal.sentence))
    )
    fills = tuple(fill for partial in group for fill in partial.fills)
    return Draft(event, group[0].sentence, tuple(signals), fills)


def trimmed(draft: Draft, event: Event) -> Draft:
    """Keep the fillers that the event has room for."""
    if subject_of(event):
        draft = describing(draft, event)
    fills: list[Fill] = []
    for slot in event.slots:
        some = draft.slots.get(slot.name, [])
        if is_circumstance(slot) and draft.signals and not event.one_per_document:
            some = [fill for fill in some if fill.close or fill.confirmed or _leads(fill, draft)]
        fills += _distinct(some)[: slot.max]
    return replace(draft, fills=tuple(fills))


def with_doers(draft: Draft, drafts: Sequence[Draft], event: Event, kinship: Kinship) -> Draft:
    """A story names its doer once, for all of its events that have no other time or place."""
    dated = draft.sentence >= LEAD and any(signal.dated for signal in draft.signals)
    if subject_of(event) or draft.aside or dated:
        return draft
    lenders = [
        other
        for other in drafts
        if not other.aside and not any(conflict(draft, other, slot) for slot in event.slots)
    ]
    borrowed = []
    for slot in event.slots:
        if slot.name in kinship.doers and slot.name not in draft.slots:
            offered = [fill for other in lenders for fill in other.slots.get(slot.name, ())]
            best = max(offered, key=lambda fill: fill.chance, default=None)
            # The user vouched for it in another template, and not in this one.
            if best and best.chance > SURE:
                borrowed.append(replace(best, confirmed=False, chance=best.chance * BORROWED))
    return replace(draft, fills=(*draft.fills, *borrowed))


def believed(draft: Draft, worth: float, cut: float) -> Draft:
    """A filler is right only if its template is too, so a doubtful template keeps only its likelier ones."""
    best = max(draft.fills, key=lambda fill: fill.chance)
    return replace(
        draft,
        fills=tuple(
            fill
            for fill in draft.fills
            if fill is best
            or fill.confirmed
            or fill.chance * worth**DOUBT * (1 if fill.close else LOOSE) > cut
        ),
    )


def says_enough(draft: Draft, event: Event) -> bool:
    """One filler is a report only if it is the event's party, or is more than a place or a date."""
    telling = {subject} if (subject := subject_of(event)) else _telling(event)
    enough = len(draft.fills) >= (2 if telling else 1)
    return enough or draft.confirmed or any(fill.slot in telling for fill in draft.fills)


def worth_cues(drafts: Sequence[Draft], events: Sequence[Event]) -> list[dict[str, float]]:
    """For the drafts of one story, which compete to be its event."""
    masses = [sum(fills[0].chance for fills in draft.slots.values()) for draft in drafts]
    found = []
    for draft, mass in zip(drafts, masses, strict=True):
        event = events[draft.event]
        telling = [fill for fill in draft.fills if fill.slot in _telling(event)] or draft.fills
        stronger = [other for other, more in zip(drafts, masses, strict=True) if more > mass]
        told = {fill.offer for other in stronger for fill in other.fills}
        subject = subject_of(event)
        signals = draft.signals
        found.append(
            {
                "bias": 1,
                "best": max(fill.chance for fill in telling),
                "mass": log(mass),
                "own": log1p(sum(fills[0].chance for fills in draft.own.values())),
                "sense": log(max((signal.sense for signal in signals), default=1) + 0.01),
                "triggers": log(max(sum(signal.event == draft.event for signal in signals), 1)),
                "lateness": log1p(min(draft.sentence, 20)),
                "repeated": sum(fill.offer in told for fill in telling) / len(telling),
                "unreal": draft.modality != "happened",
                "plural": bool(signals) and all(signal.plural for signal in signals),
                "alone": (len(draft.fills) == 1 < len(event.slots)) * (1 - draft.fills[0].chance),
                "no subject": bool(subject and signals) and subject not in draft.own,
            }
        )
    return found


def _telling(event: Event) -> set[str]:
    return {slot.name for slot in event.slots if slot.classes and not is_circumstance(slot)}


def _leads(fill: Fill, draft: Draft) -> bool:
    return max(draft.sentence, min(fill.sentences)) < LEAD and not draft.aside


def _distinct(fills: list[Fill]) -> list[Fill]:
    """Drop "hospital" beside "Sardar Daud Khan hospital"."""
    words = [[singular(word) for word in fill.value.lower().split()] for fill in fills]
    return [
        fill
        for place, (fill, own) in enumerate(zip(fills, words, strict=True))
        if fill.confirmed
        or not any(
            other[-len(own) :] == own and (len(other), -at) > (len(own), -place)
            for at, other in enumerate(words)
        )
    ]
