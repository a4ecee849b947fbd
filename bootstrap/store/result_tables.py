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
    RELEVANCE.insert(db, (RELEVANCE.row(result, document=result.document.id) for result in results))
    told = [(result.document, template) for result in results for template in result.templates]
    numbered = list(enumerate(told, db.table(TEMPLATES.name).count + 1))
    TEMPLATES.insert(
        db,
        (
            TEMPLATES.row(
                template, id=number, document=document.id, text=document.text[slice(*template.sentence)]
            )
            for number, (document, template) in numbered
        ),
    )
    FILLERS.insert(
        db,
        (
            FILLERS.row(filler, template=number, document=document.id)
            for number, (document, template) in numbered
            for filler in template.fillers
        ),
    )
    # These two have most of the rows, so they are spared the way through dictionaries.
    SPANS.insert_cells(
        db,
        (
            (
                r.document.id,
                r.document.text[s.start : s.end],
                int(s.start),
                int(s.end),
                s.label,
                float(s.confidence),
                s.rule,
            )
            for r in results
            for s in r.spans
        ),
    )
    CLUSTERS.insert_cells(
        db,
        (
            (r.document.id, r.document.text[start:end], cluster, int(start), int(end))
            for r in results
            for cluster, mentions in enumerate(r.clusters, 1)
            for start, end in mentions
        ),
    )


def read(db: Database, document: str | None = None, mentions_too: bool = True) -> list[Result]:
    """The results of all documents, or of one. Spans and clusters are most of the cost."""
    only = [] if document is None else ["WHERE document = ?", document]
    found = documents.select(db) if document is None else documents.select(db, "WHERE id = ?", document)
    texts = {each.id: each for each in found}
    templates = _by("document", TEMPLATES.rows(db, *only))
    spans, mentions = (_by("document", t.rows(db, *only) if mentions_too else ()) for t in (SPANS, CLUSTERS))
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
