"""The lexicon, the patterns and the judgments, a line or a row each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from bootstrap.discovered import Term
from bootstrap.export.files import JSON_LINES, format_of, whole, write_json_lines
from bootstrap.export.ruler import ruler_patterns
from bootstrap.export.tables import TABLE_WRITERS
from bootstrap.judgments import Answer
from bootstrap.questions_json import format_answer, question_to_json
from bootstrap.store import Layer, Store

Line = dict[str, Any]


def _lexicon(store: Store) -> Iterator[Line]:
    for entry in store.findings().lexicon:
        if entry.accepted:
            yield _picked(entry, EXPORTS["lexicon"].columns)


def _patterns(store: Store) -> Iterator[Line]:
    for pattern in sorted(store.findings().patterns, key=lambda pattern: -pattern.score):
        yield _picked(pattern, EXPORTS["patterns"].columns)


def _picked(finding: object, columns: tuple[str, ...]) -> Line:
    return {column: getattr(finding, "class_name" if column == "class" else column) for column in columns}


def _judgments(store: Store) -> Iterator[Line]:
    for judgment in store.in_force():
        subject, value = judgment.subject, judgment.value
        signature = {"who": judgment.who, "when": judgment.when}
        if isinstance(subject, Layer) and isinstance(value, tuple):
            yield {
                "id": subject.document,
                subject.kind: list(map(_LAYER_ITEMS[subject.kind], value)),
            } | signature
        elif not isinstance(subject, Layer) and isinstance(value, Answer):
            yield question_to_json(subject) | {"answer": format_answer(value)} | signature


_LAYER_ITEMS: dict[str, Callable[[Any], Any]] = {
    "spans": lambda span: {"start": span.start, "end": span.end, "label": span.label},
    "templates": lambda template: {"type": template.event, "slots": dict(template.slots)},
    "clusters": list,
}


@dataclass(frozen=True)
class Export:
    lines: Callable[[Store], Iterator[Line]]
    columns: tuple[str, ...]  # a sheet has these even when empty, then any other keys; none means no sheet


EXPORTS = {
    "lexicon": Export(_lexicon, ("class", "phrase", "score", "source", "round", "mentions")),
    "patterns": Export(
        _patterns,
        ("pattern", "score", "class", "event", "slot", "count", "precision", "source", "method", "round"),
    ),
    "judgments": Export(_judgments, ("kind", "answer", "who", "when")),
    "entity-ruler": Export(ruler_patterns, ()),
}


def write_knowledge(store: Store, what: str, output: Path | TextIO) -> int:
    """Write one of `EXPORTS`, and return how many lines it has."""
    return _write_lines(EXPORTS[what].lines(store), EXPORTS[what].columns, output)


def write_terms(terms: Iterable[Term], output: Path | TextIO) -> int:
    """A line for each variant. `group` is the commonest of them, and `mentions` counts them all."""
    columns = ("term", "score", "group", "mentions")
    lines = (
        dict(zip(columns, (variant, term.score, term.variants[0], term.mentions), strict=True))
        for term in terms
        for variant in term.variants
    )
    return _write_lines(lines, columns, output)


def _write_lines(source: Iterator[Line], columns: tuple[str, ...], output: Path | TextIO) -> int:
    suffix = (
        format_of(output, (*JSON_LINES, *(TABLE_WRITERS if columns else ())))
        if isinstance(output, Path)
        else ""
    )
    lines = list(source)
    if not isinstance(output, Path):
        write_json_lines(lines, output)
        return len(lines)
    with whole(output) as draft:
        if suffix in TABLE_WRITERS:
            keys = dict.fromkeys([*columns, *(key for line in lines for key in line)])
            TABLE_WRITERS[suffix](list(keys), lines, draft)
        else:
            write_json_lines(lines, draft)
    return len(lines)
