"""Questions as JSON, and answers as the text that a person types."""

import re
from collections.abc import Mapping
from typing import Any

from bootstrap.document import Passage
from bootstrap.errors import BootstrapError
from bootstrap.judgments import (
    ANSWER_KINDS,
    Answer,
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    PatternQuestion,
    PhraseQuestion,
    Question,
    SpanQuestion,
    TemplateQuestion,
)
from bootstrap.results import Extent

Json = Mapping[str, Any]


def question_to_json(question: Question) -> dict[str, Any]:
    """The question as `review --json` writes it, but for a document's text, which the caller adds."""
    fields: dict[str, Any]
    match question:
        case DocumentQuestion():
            fields = {"document": question.document}
        case PhraseQuestion():
            fields = {"phrase": question.phrase, "class": question.class_name}
        case PatternQuestion():
            fields = {
                "pattern": question.pattern,
                "class": question.class_name,
                "event": question.event,
                "slot": question.slot,
            }
        case TemplateQuestion():
            fields = {
                "document": question.document,
                "event": question.event,
                "fills": [_present(vars(fill)) for fill in question.fills],
                "sentence": question.sentence and _offsets(question.sentence),
            }
        case CoreferenceQuestion():
            fields = {"document": question.document, "mentions": list(map(_offsets, question.mentions))}
        case SpanQuestion():
            extent = _offsets((question.start, question.end))
            fields = {"document": question.document, **extent, "class": question.class_name}
    if isinstance(question, PhraseQuestion | PatternQuestion):
        fields["examples"] = [dict(vars(example)) for example in question.examples]
    return {"kind": question.kind, **_present(fields)}


def question_from_json(data: Json) -> Question:
    """The inverse of `question_to_json`. Keys that are not the question's own are ignored."""
    match data.get("kind"):
        case "document":
            return DocumentQuestion(_string(data, "document"))
        case "phrase":
            return PhraseQuestion(_string(data, "phrase"), _string(data, "class"), _examples(data))
        case "pattern":
            class_name, event, slot = (
                None if data.get(key) is None else _string(data, key) for key in ("class", "event", "slot")
            )
            return PatternQuestion(_string(data, "pattern"), class_name, event, slot, _examples(data))
        case "template":
            fills = tuple(map(_fill, _objects(data, "fills")))
            sentence = _extent(data["sentence"]) if isinstance(data.get("sentence"), Mapping) else None
            return TemplateQuestion(_string(data, "document"), _string(data, "event"), fills, sentence)
        case "coreference":
            mentions = [_extent(mention) for mention in _objects(data, "mentions")]
            if len(mentions) != 2:
                raise BootstrapError(f'A coreference question needs two "mentions", not {len(mentions)}.')
            return CoreferenceQuestion(_string(data, "document"), (mentions[0], mentions[1]))
        case "span":
            question = SpanQuestion(_string(data, "document"), *_extent(data), _string(data, "class"))
            if question.start == question.end or not question.class_name:
                raise BootstrapError('A span needs a "class", and a "start" that is less than its "end".')
            return question
        case kind:
            raise BootstrapError(
                f"{kind!r} is not a kind of question. The kinds are {', '.join(ANSWER_KINDS)}."
            )


def format_answer(answer: Answer) -> str:
    """`y`, `n`, or `n 2 4` for an event that is right but for its second and fourth fills."""
    if answer.yes and answer.wrong:
        return " ".join(["n", *(str(position + 1) for position in sorted(answer.wrong))])
    return "y" if answer.yes else "n"


def parse_answer(text: str, question: Question) -> Answer:
    """The inverse of `format_answer`. Skip, undo and quit are not answers: the caller looks for them."""
    typed = text.strip().lower()
    if typed in ("y", "yes", "n", "no"):
        return Answer(yes=typed.startswith("y"))
    fills = len(question.fills) if isinstance(question, TemplateQuestion) else 0
    if not fills:
        raise BootstrapError(f"{text.strip()!r} is not an answer to this question. Answer y or n.")
    numbers = [int(number) for number in re.findall(r"\d{1,9}", typed)]
    if re.fullmatch(r"no?[\s,\d]+", typed) and numbers and all(1 <= n <= fills for n in numbers):
        return Answer(yes=True, wrong=frozenset(number - 1 for number in numbers))
    raise BootstrapError(
        f"{text.strip()!r} is not an answer to this question. Answer y, n, "
        f"or n and the numbers of the wrong fills, from 1 to {fills}, as in 'n {fills}'."
    )


def _present(fields: Json) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _offsets(extent: Extent) -> dict[str, int]:
    # Offsets often come out of arrays, and NumPy's integers are not JSON.
    return {"start": int(extent[0]), "end": int(extent[1])}


def _string(data: Json, key: str) -> str:
    value = data.get(key)
    if not isinstance(value, str):
        raise BootstrapError(f'The question needs "{key}", as a string in quotes.')
    return value


def _objects(data: Json, key: str) -> list[Json]:
    value = data.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, Mapping) for item in value):
        raise BootstrapError(f'The question\'s "{key}" must be a list of objects.')
    return value


def _extent(data: Json) -> Extent:
    start, end = data.get("start"), data.get("end")
    if type(start) is not int or type(end) is not int or not 0 <= start <= end:
        raise BootstrapError(f'{dict(data)} needs whole numbers "start" and "end", with 0 <= start <= end.')
    return start, end


def _fill(data: Json) -> Fill:
    value = None if data.get("value") is None else _string(data, "value")
    if value is not None and data.get("start") is None:
        return Fill(_string(data, "slot"), value=value)
    return Fill(_string(data, "slot"), *_extent(data), value=value)


def _examples(data: Json) -> tuple[Passage, ...]:
    return tuple(Passage(_string(item, "document"), *_extent(item)) for item in _objects(data, "examples"))
