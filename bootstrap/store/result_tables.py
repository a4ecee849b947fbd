"""Results as tables. They point into a `documents` table, and repeat the marked text for whoever browses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from bootstrap.document import Passage
from bootstrap.results import Extent, Filler, Result, Span, Template
from bootstrap.store import documents
from bootstrap.store.rows import Table


@dataclass(frozen=True)
class _Mention:
    cluster: int
    start: int
    end: int


@dataclass(frozen=True)
class Filled:
    """A filler, and the template that it is in."""

    document: str
    event: str
    confirmed: bool
    filler: Filler

    @property
    def passage(self) -> Passage:
        return Passage(self.document, self.filler.start, self.filler.end)


@dataclass(frozen=True)
class Ruled:
    """A span that a rule has touched."""

    passage: Passage
    text: str
    label: str
    rule: str


IN_DOCUMENT = "WHERE document = ?"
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


def create(db: Connection) -> None:
    for table in TABLES:
        table.create(db)
    db.execute("CREATE INDEX idx_spans_label ON spans (label, document)")  # `search` counts a class by it


def append(db: Connection, results: Sequence[Result]) -> None:
    RELEVANCE.insert(db, (RELEVANCE.row(result, document=result.document.id) for result in results))
    told = [(result.document, template) for result in results for template in result.templates]
    numbered = list(enumerate(told, TEMPLATES.count(db) + 1))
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


def read(db: Connection, mentions_too: bool, where: str = "", *parameters: str) -> Iterator[Result]:
    """One result at a time, for each row of `relevance` that is chosen. Mentions are most of the cost."""
    for id, relevant, relevance in RELEVANCE.cells(db, where, *parameters):
        [document] = documents.select(db, "WHERE id = ?", id)
        spans, clusters = (spans_in(db, id), _clusters(db, id)) if mentions_too else ((), ())
        yield Result(document, bool(relevant), relevance, spans, _templates(db, id), clusters)


def spans_in(db: Connection, document: str) -> tuple[Span, ...]:
    return tuple(Span(*cells[2:]) for cells in SPANS.cells(db, IN_DOCUMENT, document))


def _clusters(db: Connection, document: str) -> tuple[tuple[Extent, ...], ...]:
    clusters = defaultdict(list)
    query = f'SELECT cluster, start, "end" FROM clusters {IN_DOCUMENT} ORDER BY rowid'
    for cluster, start, end in db.execute(query, [document]):
        clusters[cluster].append((start, end))
    return tuple(map(tuple, clusters.values()))


def _templates(db: Connection, document: str) -> tuple[Template, ...]:
    return tuple(
        TEMPLATES.value(row, fillers=FILLERS.values(db, "WHERE template = ?", row["id"]))
        for row in TEMPLATES.rows(db, IN_DOCUMENT, document)
    )


def filled(db: Connection) -> list[Filled]:
    rows = db.execute("""
        SELECT event, confirmed, fillers.* FROM fillers JOIN templates ON template = templates.id
        ORDER BY fillers.rowid""")
    return [Filled(id, event, bool(confirmed), Filler(*cells)) for event, confirmed, _, id, *cells in rows]


def ruled(db: Connection) -> list[Ruled]:
    rows = SPANS.cells(db, "WHERE rule != ''")
    return [
        Ruled(Passage(id, start, end), text, label, rule) for id, text, start, end, label, _, rule in rows
    ]


def confidences(db: Connection) -> list[tuple[str, str, float]]:
    query = "SELECT document, text, confidence FROM spans UNION ALL SELECT document, name, confidence FROM fillers"
    return db.execute(query).fetchall()
