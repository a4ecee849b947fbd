"""The user's own templates as results."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bootstrap.excerpts import sentence_around, unwrapped
from bootstrap.judgments import Answer, Fill, Judgments, KeyTemplate, TemplateQuestion
from bootstrap.results import Filler, Result, Template

SENTENCE_REACH = 300  # characters on either side of a filler


def answers_of(judgments: Judgments, document: str) -> dict[TemplateQuestion, Answer]:
    said = judgments.by_document.get(document, {})
    return {question: answer for question, answer in said.items() if isinstance(question, TemplateQuestion)}


def right_fills(question: TemplateQuestion, answer: Answer) -> tuple[Fill, ...]:
    return tuple(
        fill for place, fill in enumerate(question.fills) if answer.yes and place not in answer.wrong
    )


def name_of(fill: Fill, text: str) -> str:
    return (fill.value or "") if fill.start is None else unwrapped(text[fill.start : fill.end])


def templates_of(guessed: Result, judgments: Judgments) -> tuple[Template, ...]:
    """The learners weave accepted fills into their own templates, but have none where they saw no event."""
    id, text = guessed.document.id, guessed.document.text
    accepted = [
        (question.event, [_filler(fill, text) for fill in fills])
        for question, answer in answers_of(judgments, id).items()
        if (fills := right_fills(question, answer))
    ]
    if id in judgments.templates:
        placed = [filler for _, fillers in accepted for filler in fillers]
        return tuple(_keyed(key, guessed, placed) for key in judgments.templates[id])
    woven = {template.event for template in guessed.templates}
    return (*guessed.templates, *(_own(event, some, text) for event, some in accepted if event not in woven))


def _filler(fill: Fill, text: str) -> Filler:
    name = name_of(fill, text)
    return Filler(fill.slot, name, name, fill.start or 0, fill.end or 0, 1.0, "")


def _own(event: str, fillers: Sequence[Filler], text: str) -> Template:
    first = next(((filler.start, filler.end) for filler in fillers if filler.end), None)
    sentence = sentence_around(text, first, SENTENCE_REACH) if first else (0, 0)
    return Template(event, 1.0, tuple(fillers), sentence, confirmed=True)


def _keyed(key: KeyTemplate, guessed: Result, placed: Sequence[Filler]) -> Template:
    """A key has only names. The model's like template lends it places, normalised values and modality."""
    text = guessed.document.text
    named = [(slot, names) for slot, entities in key.slots.items() for names in entities if names]

    def among(fillers: Sequence[Filler], slot: str, name: str) -> Filler | None:
        spellings = (
            (one, (one.name, unwrapped(text[one.start : one.end]))) for one in fillers if one.slot == slot
        )
        return next((one for one, names in spellings if name in names), None)

    def shared(template: Template) -> int:
        return sum(bool(among(template.fillers, slot, names[0])) for slot, names in named)

    like = max(
        (one for one in guessed.templates if one.event == key.event and shared(one)), key=shared, default=None
    )

    def filler(slot: str, names: Sequence[str]) -> Filler:
        guess = among(like.fillers, slot, names[0]) if like else None
        if known := among(placed, slot, names[0]) or guess:
            value = guess.value if guess and guess.value != guess.name else names[0]
            return replace(known, name=names[0], value=value, confidence=1.0)
        found = re.search(
            "|".join(r"\s+".join(map(re.escape, name.split())) for name in names), text, re.IGNORECASE
        )
        return Filler(slot, names[0], names[0], *(found.span() if found else (0, 0)), 1.0, "")

    own = _own(key.event, [filler(slot, names) for slot, names in named], text)
    return replace(own, sentence=like.sentence, trigger=like.trigger, modality=like.modality) if like else own
