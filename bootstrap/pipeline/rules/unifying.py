"""Merge one document's partial templates of one event, as FASTUS does: where they do not conflict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bootstrap.language.letters import squash
from bootstrap.results import Filler, Template
from bootstrap.task.spec import Event

NEAR = 1  # sentences between partial templates that merge with no filler in common
MOST_COMPARED = 20  # of the latest templates, so that a long list of records stays linear


@dataclass(frozen=True)
class Partial:
    template: Template
    sentence: int


def unified(partials: Iterable[Partial], event: Event) -> list[Template]:
    """Each joins the latest template that it fits."""
    ordered = sorted(partials, key=lambda partial: partial.sentence)
    if event.one_per_document:
        return [joined([partial.template for partial in ordered], event)] if ordered else []
    found: list[Partial] = []
    for partial in ordered:
        latest = range(len(found) - 1, max(len(found) - MOST_COMPARED, 0) - 1, -1)
        home = next((at for at in latest if _fits(partial, found[at], event)), None)
        if home is None:
            found.append(partial)
        else:
            found[home] = replace(partial, template=joined([found[home].template, partial.template], event))
    return [replace(partial.template, fillers=joined([partial.template], event).fillers) for partial in found]


def joined(templates: Sequence[Template], event: Event) -> Template:
    """Where a slot is full, its surest fillers stay, and of those the first."""
    fillers: list[Filler] = []
    for slot in event.slots:
        distinct: dict[str, Filler] = {}
        offered = (
            filler for template in templates for filler in template.fillers if filler.slot == slot.name
        )
        for filler in sorted(offered, key=lambda filler: -filler.confidence):
            distinct.setdefault(squash(filler.value), filler)
        fillers += sorted(list(distinct.values())[: slot.max], key=lambda filler: filler.start)
    return replace(templates[0], fillers=tuple(fillers), confidence=max(one.confidence for one in templates))


def completed(template: Template, others: Sequence[Template], event: Event) -> Template:
    """With the others' fillers in the slots that it leaves empty."""
    slots, held = {filler.slot for filler in template.fillers}, _values(template)
    extra = (
        f for other in others for f in other.fillers if f.slot not in slots and squash(f.value) not in held
    )
    return joined([replace(template, fillers=(*template.fillers, *extra))], event)


def same_report(one: Template, other: Template, event: Event) -> bool:
    return event.one_per_document or one.sentence == other.sentence or bool(_values(one) & _values(other))


def _fits(new: Partial, old: Partial, event: Event) -> bool:
    one_clause = new.template.trigger is not None and new.template.trigger == old.template.trigger
    shared = False
    for slot in event.slots:
        ours, theirs = _values(new.template, slot.name), _values(old.template, slot.name)
        shared |= bool(ours & theirs)
        agree = ours <= theirs or theirs <= ours
        if not (agree or (one_clause and len(ours | theirs) <= (slot.max or len(ours | theirs)))):
            return False
    return shared or new.sentence - old.sentence <= NEAR


def _values(template: Template, slot: str | None = None) -> set[str]:
    return {squash(filler.value) for filler in template.fillers if slot in (None, filler.slot)}
