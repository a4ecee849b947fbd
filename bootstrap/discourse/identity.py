"""What a template, and the text around it, say that could identify its incident."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bootstrap.discourse.days import days_between, published
from bootstrap.discourse.drafts import is_relation, subject_of
from bootstrap.language.letters import singular
from bootstrap.results import Result, Template
from bootstrap.task.spec import Event

WORD = re.compile(r"[^\W_]{2,}")
OPENING = 400  # characters in which a story tells of its own event
NAMING = 1000  # and in which it names those concerned
LONGEST_SENTENCE = 600  # characters
FILLER, NAME, OTHER_WORD = 2.0, 1.5, 0.8  # the weights of a report's words
NEWS_CYCLE = 4  # days for which an event is still the news


@dataclass(frozen=True)
class Report:
    document: str
    template: Template
    words: Mapping[str, float]
    place: frozenset[str]  # as words
    parties: Mapping[str, frozenset[str]]  # as words by slot, for an event that is about its parties
    period: str  # the event's normalised date, at any precision
    published: str


def reports_of(result: Result, events: Mapping[str, Event], doers: Collection[str]) -> list[Report]:
    """An imported template may be of an event that the task lacks."""
    chief = max(result.templates, key=lambda template: round(template.confidence, 4), default=None)
    return [
        _report(template, template is chief, result, events.get(template.event, Event(template.event)), doers)
        for template in result.templates
    ]


def _report(template: Template, chief: bool, result: Result, event: Event, doers: Collection[str]) -> Report:
    text, today = result.document.text, str(published(result.document) or "")
    values: dict[str, list[str]] = defaultdict(list)
    for filler in template.fillers:
        values[filler.slot].append(filler.value)

    def of_class(name: str) -> list[str]:
        return [value for slot in event.slots if name in slot.classes for value in values.get(slot.name, ())]

    period = next((value for value in of_class("@date") if value[:4].isdigit()), "")
    parties = [slot.name for slot in event.slots] if is_relation(event) else [subject_of(event)]
    start, end = template.sentence
    around = named = text[start : min(end, start + LONGEST_SENTENCE)]
    # The opening is about the story's chief event, unless that is only background.
    if chief and (start < OPENING or days_between(period, today) <= NEWS_CYCLE) and not any(parties):
        around, named = f"{around} {text[:OPENING]}", f"{around} {text[:NAMING]}"
    words = dict.fromkeys(_words(around), OTHER_WORD)
    words |= dict.fromkeys(_words(" ".join(filter(str.istitle, WORD.findall(named)))), NAME)
    unworded = {slot.name for slot in event.slots if slot.values or "@date" in slot.classes}
    words |= dict.fromkeys(
        _words(" ".join(f.value for f in template.fillers if f.slot not in unworded)), FILLER
    )
    # One group carries out many attacks, so its name says little of which this is.
    acting = (value for slot in doers if slot not in parties for value in values.get(slot, ()))
    words |= dict.fromkeys(_words(" ".join(acting)), OTHER_WORD)
    return Report(
        result.document.id,
        template,
        words,
        frozenset(_words(" ".join(of_class("@place")))),
        {slot: frozenset(values[slot][0].casefold().split()) for slot in parties if slot and slot in values},
        period,
        today,
    )


def _words(text: str) -> list[str]:
    return [singular(word.casefold()) for word in WORD.findall(text)]
