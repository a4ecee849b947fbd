"""Results as one flat table: a row a template, a span or a document, whichever the task is about."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from bootstrap.excerpts import sentence_around, unwrapped
from bootstrap.export.lines import label
from bootstrap.export.tables import TABLE_WRITERS
from bootstrap.results import Result
from bootstrap.task.spec import Task

Row = dict[str, Any]

SENTENCE_REACH = 300  # characters on either side of a span
DIGITS = 3
_AFTER_SLOTS = ("sentence", "confidence", "modality", "incident", "confirmed")


def write_sheet(results: Iterable[Result], task: Task, only: str | None, suffix: str, path: Path) -> None:
    own, rows_of = _layout(task, only)
    keys: dict[str, None] = {}
    # The header needs every document's metadata keys, so the rows wait in a file.
    with TemporaryFile("w+", encoding="ascii", dir=path.parent) as waiting:
        for result in results:
            document = result.document
            fields = {str(key): value for key, value in document.metadata.items()}
            keys |= dict.fromkeys(fields)
            if found := list(rows_of(result)):
                waiting.write(json.dumps([document.id, fields, found], default=str) + "\n")
        waiting.seek(0)
        metadata = distinct_columns(keys, "metadata.", taken=["id", *own])
        rows = (
            {"id": id} | row | {metadata[key]: value for key, value in fields.items()}
            for id, fields, found in map(json.loads, waiting)
            for row in found
        )
        TABLE_WRITERS[suffix](["id", *metadata.values(), *own], rows, path)


def _layout(task: Task, only: str | None) -> tuple[list[str], Callable[[Result], Iterable[Row]]]:
    if only == "templates" or (only is None and task.events):
        names = (slot.name for event in task.events for slot in event.slots)
        slots = distinct_columns(dict.fromkeys(names), "slot.", taken=["id", "event", *_AFTER_SLOTS])
        return ["event", *slots.values(), *_AFTER_SLOTS], partial(_template_rows, slots)
    if only is None and task.seeds:
        return ["class", "phrase", "start", "end", "sentence", "confidence"], _span_rows
    return ["label", "relevance"], _document_rows


def distinct_columns(names: Iterable[str], prefix: str, taken: Iterable[str]) -> dict[str, str]:
    """Give each name a column of its own. Spreadsheets and SQL ignore case, so this does too."""
    used = {column.casefold() for column in taken}
    columns = {}
    for name in names:
        column = str(name)
        while column.casefold() in used:
            column = prefix + column
        used.add(column.casefold())
        columns[name] = column
    return columns


def _template_rows(slots: dict[str, str], result: Result) -> Iterator[Row]:
    for template in result.templates:
        yield {
            "event": template.event,
            **{
                column: "; ".join(
                    unwrapped(filler.value) for filler in template.fillers if filler.slot == slot
                )
                for slot, column in slots.items()
            },
            "sentence": unwrapped(result.document.text[slice(*template.sentence)]).strip(),
            "confidence": round(template.confidence, DIGITS),
            "modality": template.modality,
            "incident": template.incident,
            "confirmed": template.confirmed,
        }


def _span_rows(result: Result) -> Iterator[Row]:
    text = result.document.text
    for span in result.spans:
        start, end = sentence_around(text, (span.start, span.end), SENTENCE_REACH)
        yield {
            "class": span.label,
            "phrase": unwrapped(text[span.start : span.end]),
            "start": span.start,
            "end": span.end,
            "sentence": unwrapped(text[start:end]).strip(),
            "confidence": round(span.confidence, DIGITS),
        }


def _document_rows(result: Result) -> Iterator[Row]:
    yield {"label": label(result), "relevance": round(result.relevance, DIGITS)}
