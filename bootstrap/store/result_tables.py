"""Results as tables. They point into a `documents` table, and repeat the marked text for whoever browses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bootstrap.results import Filler, Result, Span, Template
from bootstrap.store import documents
from bootstrap.store.rows import Row, Table

if TYPE_CHECKING:
    from sqlite_utils import Database


@dataclass(frozen=True)
class _Mention:
    cluster: int
    start: int
    end: int


_OF_DOCUMENT = {"document": "documents"}
RELEVANCE = Table(
    "relevance", Result, {"document": str}, ("document", "spans", "templates", "clusters"), _OF_DOCUMENT
)
SPANS = Table("spans", Span, {"document": str, "text": str}, links=_OF_DOCUMENT)
TEMPLATES = Table(
    "templates", Template, {"id": int, "document": str, "text": str}, ("fillers",), _OF_DOCUMENT
)
FILLERS = Table(
    "fillers", Filler, {"template": int, "document": str}, links={"template": "templates", **_OF_DOCUMENT}
)
CLUSTERS = Table("clusters", _Mention, {"document": str, "text": str}, links=_OF_DOCUMENT)
TABLES: tuple[Table[Any], ...] = (RELEVANCE, SPANS, TEMPLATES, FILLERS, CLUSTERS)


def create(db: Database) -> None:
    for table in TABLES:
        table.create(db)


def append(db: Database, results: Sequence[Result]) -> None:
    rows: dict[str, list[Row]] = defaultdict(list)

    def add(table: Table[Any], value: object, **extra: object) -> None:
        rows[table.name].append(table.row(value, document=result.document.id, **extra))

    number = db.table(TEMPLATES.name).count
    for result in results:
        text = result.document.text
        add(RELEVANCE, result)
        for span in result.spans:
            add(SPANS, span, text=text[span.start : span.end])
        for template in result.templates:
            number += 1
            add(TEMPLATES, template, id=number, text=text[slice(*template.sentence)])
            for filler in template.fillers:
                add(FILLERS, filler, template=number)
        for cluster, mentions in enumerate(result.clusters, 1):
            for start, end in mentions:
                add(CLUSTERS, _Mention(cluster, start, end), text=text[start:end])
    for table in TABLES:
        table.insert(db, rows[table.name])


def read(db: Database, document: str | None = None) -> list[Result]:
    """The results of all documents, or of one."""
    only = [] if document is None else ["WHERE document = ?", document]
    found = documents.select(db) if document is None else documents.select(db, "WHERE id = ?", document)
    texts = {each.id: each for each in found}
    spans, templates, mentions = (_by("document", t.rows(db, *only)) for t in (SPANS, TEMPLATES, CLUSTERS))
    fillers = _by("template", FILLERS.rows(db, *only))

    def result(row: Row) -> Result:
        id = row["document"]
        return RELEVANCE.value(
            row,
            document=texts[id],
            spans=[SPANS.value(span) for span in spans[id]],
            templates=[
                TEMPLATES.value(
                    template, fillers=[FILLERS.value(filler) for filler in fillers[template["id"]]]
                )
                for template in templates[id]
            ],
            clusters=[
                [(mention["start"], mention["end"]) for mention in cluster]
                for cluster in _by("cluster", mentions[id]).values()
            ],
        )

    return [result(row) for row in RELEVANCE.rows(db, *only)]


def confidences(db: Database) -> list[tuple[str, str, float]]:
    query = "SELECT document, text, confidence FROM spans UNION ALL SELECT document, name, confidence FROM fillers"
    return db.execute(query).fetchall()


def _by(column: str, rows: Iterable[Row]) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups
