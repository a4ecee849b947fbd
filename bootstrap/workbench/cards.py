"""A document's templates as the page shows them: the user's own, and the guesses that still stand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from bootstrap.judgments import Fill, Judgments, KeyTemplate, TemplateQuestion
from bootstrap.overruling.templates import answers_of, name_of, right_fills, templates_of
from bootstrap.results import Result, Template
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Card:
    """Is known by its event and fills. The rest says where it comes from."""

    event: str
    fills: tuple[Fill, ...] = ()
    guess: TemplateQuestion | None = field(default=None, compare=False)  # the model's version of it
    answered: tuple[TemplateQuestion, ...] = field(default=(), compare=False)  # the answers that accept it
    key: KeyTemplate | None = field(default=None, compare=False)  # its entry in a complete layer
    unsure: tuple[Fill, ...] = field(default=(), compare=False)  # the fills that only the model vouches for

    @property
    def own(self) -> bool:
        return bool(self.answered or self.key)


def cards_of(guessed: Result, judgments: Judgments, task: Task) -> list[Card]:
    id = guessed.document.id
    cards = (
        _keyed(guessed, judgments, task) if id in judgments.templates else _amended(guessed, judgments, task)
    )
    return sorted(
        cards, key=lambda card: min((f.start or 0 for f in card.fills if f.end), default=float("inf"))
    )


def key_of(event: str, fills: Sequence[Fill], text: str, earlier: Card | None = None) -> KeyTemplate:
    """A filler that an `earlier` key has keeps its other names."""
    known = {}
    if earlier and earlier.key:
        fillers = (names for entities in earlier.key.slots.values() for names in entities if names)
        known = dict(zip(earlier.fills, fillers, strict=True))
    slots: dict[str, tuple[tuple[str, ...], ...]] = {}
    for fill in fills:
        slots[fill.slot] = (*slots.get(fill.slot, ()), known.get(fill, (name_of(fill, text),)))
    return KeyTemplate(event, slots)


def _keyed(guessed: Result, judgments: Judgments, task: Task) -> Iterator[Card]:
    id, text = guessed.document.id, guessed.document.text
    said = answers_of(judgments, id)
    for key, template in zip(judgments.templates[id], templates_of(guessed, judgments), strict=True):
        fills = _fills(template, task)
        answered = (
            question
            for question, answer in said.items()
            if answer.yes
            and question.event == key.event
            and _names(right_fills(question, answer), text) == _names(fills, text)
        )
        yield Card(key.event, fills, None, tuple(answered), key)


def _amended(guessed: Result, judgments: Judgments, task: Task) -> list[Card]:
    id, text = guessed.document.id, guessed.document.text
    said = answers_of(judgments, id)
    accepted = {question: right_fills(question, answer) for question, answer in said.items() if answer.yes}
    own: list[Card] = []
    for question, fills in sorted(accepted.items(), key=lambda pair: -len(pair[1])):
        # A review stores a correction as two answers about one sentence.
        for place, card in enumerate(own if question.sentence else ()):
            fuller = card.answered[0]
            if (fuller.event, fuller.sentence) == (question.event, question.sentence) and {*fills} <= {
                *card.fills
            }:
                own[place] = replace(card, answered=(*card.answered, question))
                break
        else:
            own.append(Card(question.event, fills, answered=(question,)))

    standing = []
    for template in guessed.templates:
        guess = TemplateQuestion(id, template.event, _fills(template, task), template.sentence)
        alike = {question: answer for question, answer in said.items() if question.event == guess.event}
        refused = _names((q.fills[place] for q, answer in alike.items() for place in answer.wrong), text)
        fills = tuple(fill for fill in guess.fills if not _names([fill], text) <= refused)
        for place, card in enumerate(own):
            if not card.guess and _stands_for(card, guess, template.confirmed, text):
                extra = tuple(fill for fill in fills if not any(_same(fill, f, text) for f in card.fills))
                own[place] = replace(card, fills=(*card.fills, *extra), guess=guess, unsure=extra)
                break
        else:
            if not any(
                _denies(question, guess, text) for question, answer in alike.items() if not answer.yes
            ):
                standing.append(Card(guess.event, fills, guess, unsure=fills))
    return own + standing


def _stands_for(card: Card, guess: TemplateQuestion, confirmed: bool, text: str) -> bool:
    """Whether the user made the card from this guess, or the model has since made the guess from the card."""
    question, names = card.answered[0], _names(guess.fills, text)
    if question.event != guess.event:
        return False
    if confirmed and any(_same(one, other, text) for one in guess.fills for other in card.fills if one.end):
        return True
    return names <= _names(question.fills, text) and bool(names or question.sentence == guess.sentence)


def _denies(question: TemplateQuestion, guess: TemplateQuestion, text: str) -> bool:
    denied, placed = (_names((fill for fill in some.fills if fill.end), text) for some in (question, guess))
    return not denied or (bool(placed) and placed <= denied)


def _same(one: Fill, other: Fill, text: str) -> bool:
    overlap = (one.start or 0) < (other.end or 0) and (other.start or 0) < (one.end or 0)
    return (one.slot == other.slot and overlap) or _names([one], text) == _names([other], text)


def _names(fills: Iterable[Fill], text: str) -> set[tuple[str, str]]:
    return {(fill.slot, name_of(fill, text).casefold()) for fill in fills}


def _fills(template: Template, task: Task) -> tuple[Fill, ...]:
    """Fixed values, pointers to other templates and names that are not in the text have no offsets."""
    slots = (slot for event in task.events if event.name == template.event for slot in event.slots)
    chosen = {slot.name for slot in slots if not slot.classes}
    return tuple(
        Fill(one.slot, value=one.name)
        if one.slot in chosen or not one.end
        else Fill(one.slot, one.start, one.end)
        for one in template.fillers
    )
