"""What each change in the page comes to, as judgments.

An edit is stored as single answers, which say nothing of the rest of the document. Only `Finish` makes a layer
complete; after it, an edit changes the layer too.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field

from bootstrap.errors import BootstrapError
from bootstrap.judgments import Answer, CoreferenceQuestion, Fill, SpanQuestion, TemplateQuestion
from bootstrap.overruling.clusters import links_of
from bootstrap.overruling.spans import Spans, coincide, displaces, holds
from bootstrap.results import Extent, Span
from bootstrap.store.log import Layer, LayerKind, Subject
from bootstrap.workbench.cards import Card, key_of
from bootstrap.workbench.repeats import repeats
from bootstrap.workbench.sheet import Sheet

Said = dict[Subject, Answer | tuple[Any, ...] | None]  # None withdraws all that was said on a subject
YES, NO = Answer(True), Answer(False)


@dataclass(frozen=True)
class Mark:
    """Mark, accept or relabel a span, or resize the one that it `replaces`."""

    kind: Literal["mark"]
    span: Span
    replaces: Span | None = None
    everywhere: bool = False

    def on(self, sheet: Sheet) -> Said:
        sheet.check(self.span.start, self.span.end)
        wanted = [self.span]
        if self.everywhere:
            wanted += [span for span in _equal(sheet, self.span) if _has_room(sheet, span)]
        gone = [
            other
            for span in wanted
            for other in sheet.spans.touching(span)
            if coincide(span, other) or (other not in sheet.own_spans and displaces(span, other))
        ]
        if self.replaces and self.replaces in sheet.spans.all:
            gone.append(self.replaces)
        return _of_spans(sheet, dict.fromkeys(gone, False) | dict.fromkeys(wanted, True))


@dataclass(frozen=True)
class Delete:
    kind: Literal["delete"]
    span: Span
    everywhere: bool = False

    def on(self, sheet: Sheet) -> Said:
        sheet.check(self.span.start, self.span.end)
        named = {self.span, *(_equal(sheet, self.span) if self.everywhere else ())}
        return _of_spans(sheet, {span: False for span in sheet.spans.all if span in named})


@dataclass(frozen=True)
class Link:
    kind: Literal["link"]
    first: Extent
    second: Extent

    def on(self, sheet: Sheet) -> Said:
        sheet.check(*self.first)
        sheet.check(*self.second)
        if self.first == self.second:
            raise BootstrapError("A mention cannot be linked to itself. Choose another.")
        joined = {*sheet.cluster_of(self.first), *sheet.cluster_of(self.second)}
        links = links_of(sheet.judgments, sheet.id)
        said: Said = {q: None for q, same in links.items() if not same and joined.issuperset(q.mentions)}
        return said | {_pair(sheet, self.first, self.second): YES} | _of_cluster(sheet, joined, joined)


@dataclass(frozen=True)
class Unlink:
    kind: Literal["unlink"]
    mention: Extent

    def on(self, sheet: Sheet) -> Said:
        cluster = set(sheet.cluster_of(self.mention))
        rest = cluster - {self.mention}
        through = [
            q
            for q, same in links_of(sheet.judgments, sheet.id).items()
            if same and self.mention in q.mentions
        ]
        said: Said = dict.fromkeys(through)
        said |= {_pair(sheet, self.mention, other): NO for other in sorted(rest)}
        # Those that the user linked by way of this mention stay linked.
        neighbours = {mention for question in through for mention in question.mentions} & rest
        for guessed in sheet.guessed.clusters if neighbours else ():
            if self.mention in guessed:
                neighbours.update(sorted(rest.intersection(guessed))[:1])
        said |= {_pair(sheet, *pair): YES for pair in pairwise(sorted(neighbours))}
        return said | _of_cluster(sheet, cluster, rest)


@dataclass(frozen=True)
class Shown:
    """A template, as the page has it."""

    event: str
    fills: tuple[Fill, ...] = ()


@dataclass(frozen=True)
class Refill:
    """Add, change or delete a template. As in a review, what is left of it is accepted."""

    kind: Literal["template"]
    before: Shown | None = None
    after: Shown | None = None

    def on(self, sheet: Sheet) -> Said:
        card, after = _card(sheet, self.before) if self.before else None, self.after
        said: Said = dict.fromkeys(card.answered if card else ())
        if after:
            _check_template(sheet, after, card.fills if card else ())
            said |= _accepted(sheet, after, card)
        elif card and card.guess:
            said[card.guess] = NO
        if "templates" in sheet.complete:
            keys = list(sheet.judgments.templates[sheet.id])
            place = keys.index(card.key) if card and card.key else len(keys)
            keys[place : place + 1] = [key_of(after.event, after.fills, sheet.text, card)] if after else []
            said[Layer("templates", sheet.id)] = tuple(keys)
        return said


@dataclass(frozen=True)
class Finish:
    """The user has read all of the document, and these layers are right as they are shown."""

    kind: Literal["finish"]
    layers: tuple[LayerKind, ...]

    def on(self, sheet: Sheet) -> Said:
        shown: dict[str, tuple[Any, ...]] = {
            "spans": sheet.spans.all,
            "templates": tuple(key_of(card.event, card.fills, sheet.text) for card in sheet.cards),
            "clusters": sheet.clusters,
        }
        return {Layer(kind, sheet.id): shown[kind] for kind in self.layers if kind not in sheet.complete}


@dataclass(frozen=True)
class Reopen:
    """These layers are not complete after all. What they hold stays, as single answers."""

    kind: Literal["reopen"]
    layers: tuple[LayerKind, ...]

    def on(self, sheet: Sheet) -> Said:
        said: Said = {}
        for kind in (kind for kind in self.layers if kind in sheet.complete):
            said[Layer(kind, sheet.id)] = None
            if kind == "spans":
                said |= {q: None for q, a in sheet.judgments.answers.items() if q.kind == "span" and a.yes}
                said |= {_single(sheet, span): YES for span in sheet.spans.all}
            elif kind == "clusters":
                said |= {_pair(sheet, *pair): YES for cluster in sheet.clusters for pair in pairwise(cluster)}
            else:
                said |= {
                    TemplateQuestion(sheet.id, c.event, c.fills): YES for c in sheet.cards if not c.answered
                }
        return said


Edit = Annotated[Mark | Delete | Link | Unlink | Refill | Finish | Reopen, Field(discriminator="kind")]


def _equal(sheet: Sheet, span: Span) -> list[Span]:
    return [Span(*extent, span.label) for extent in repeats(sheet.text, span.start, span.end)]


def _has_room(sheet: Sheet, span: Span) -> bool:
    """The "Ruiz" of "Ana Ruiz" is no mention of its own, and the user's other marks are not overlaid."""
    others = (other for other in sheet.spans.touching(span) if not coincide(other, span))
    return not any(other in sheet.own_spans or holds(other, span) for other in others)


def _single(sheet: Sheet, span: Span) -> SpanQuestion:
    return SpanQuestion(sheet.id, span.start, span.end, span.label)


def _of_spans(sheet: Sheet, verdicts: Mapping[Span, bool]) -> Said:
    said: Said = {_single(sheet, span): Answer(yes) for span, yes in verdicts.items()}
    if "spans" in sheet.complete:
        kept = (span for span in {*sheet.spans.all, *verdicts} if verdicts.get(span, True))
        said[Layer("spans", sheet.id)] = Spans(kept).all
    return said


def _pair(sheet: Sheet, one: Extent, other: Extent) -> CoreferenceQuestion:
    return CoreferenceQuestion(sheet.id, (min(one, other), max(one, other)))


def _of_cluster(sheet: Sheet, before: set[Extent], after: set[Extent]) -> Said:
    if "clusters" not in sheet.complete:
        return {}
    others = [cluster for cluster in sheet.clusters if before.isdisjoint(cluster)]
    return {
        Layer("clusters", sheet.id): tuple(
            sorted([*others, tuple(sorted(after))] if len(after) > 1 else others)
        )
    }


def _card(sheet: Sheet, shown: Shown) -> Card:
    for card in sheet.cards:
        if (card.event, card.fills) == (shown.event, shown.fills):
            return card
    raise BootstrapError("That template has just been changed elsewhere. Look at it again.")


def _accepted(sheet: Sheet, template: Shown, earlier: Card | None) -> Said:
    """One answer, which also refuses each fill that the template has ever lost."""
    had = [*earlier.fills, *(fill for q in earlier.answered for fill in q.fills)] if earlier else []
    fills = tuple(dict.fromkeys([*template.fills, *had]))
    sources = [earlier.guess, *earlier.answered] if earlier else []
    sentence = next((question.sentence for question in sources if question), None)
    wrong = frozenset(place for place, fill in enumerate(fills) if fill not in template.fills)
    return {TemplateQuestion(sheet.id, template.event, fills, sentence): Answer(True, wrong)}


def _check_template(sheet: Sheet, template: Shown, had: Iterable[Fill]) -> None:
    """Only what is new is checked, since an imported template may hold anything."""
    events = {event.name: event for event in sheet.task.events}
    if template.event not in events:
        raise BootstrapError(f"There is no event {template.event!r}. Add it to bootstrap.toml first.")
    slots = {slot.name: slot for slot in events[template.event].slots}
    counts = Counter(fill.slot for fill in template.fills)
    for fill in set(template.fills).difference(had):
        if (slot := slots.get(fill.slot)) is None:
            raise BootstrapError(
                f"{template.event} has no slot {fill.slot!r}. Choose from: {', '.join(slots)}."
            )
        if slot.classes:
            sheet.check(-1 if fill.start is None else fill.start, fill.end or 0)
        elif not fill.value or fill.start is not None or (slot.values and fill.value not in slot.values):
            raise BootstrapError(
                f"{slot.name} takes one of: {', '.join(slot.values) or f'the {slot.event}s'}."
            )
        if slot.max and counts[slot.name] > slot.max:
            raise BootstrapError(f"{slot.name} holds at most {slot.max}. Remove one of its fillers first.")
