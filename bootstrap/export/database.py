"""Results as a SQLite file of their own, with the project's tables of results, and full-text search."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bootstrap.results import Result
from bootstrap.store import documents, result_tables
from bootstrap.store.database import explaining_failures

BATCH = 200  # documents held at once
_KEPT = {"templates": ("templates", "fillers"), "relevance": ("relevance",)}
_SEARCHED = {"documents": ["text"], "templates": ["text"], "fillers": ["name", "value"]}
_METADATA = """
INSERT INTO metadata
SELECT documents.id, key, CASE WHEN type IN ('true', 'false') THEN type ELSE value END
FROM documents, json_each(documents.metadata)
"""


def write_database(results: Iterable[Result], only: str | None, path: Path) -> None:
    from sqlite_utils import Database  # imported late because it loads NumPy

    stream = iter(results)
    with explaining_failures(path), Database(path, execute_plugins=False) as db, db.atomic():
        columns = {"position": int, "id": str, "metadata": str, "text": str}
        db.table("documents").create(columns, pk="position").create_index(["id"], unique=True)
        fields = {"document": str, "key": str, "value": str}
        db.table("metadata").create(
            fields, pk=("document", "key"), foreign_keys=[("document", "documents", "id")]
        )
        result_tables.create(db.conn)
        while batch := list(islice(stream, BATCH)):
            placed = [(documents.place(db.conn, result.document), result) for result in batch]
            new = [
                replace(result, document=replace(result.document, id=at.id))
                for at, result in placed
                if at.new
            ]
            result_tables.append(db.conn, new)
        db.execute(_METADATA)
        for table in result_tables.TABLES:
            if only and table.name not in _KEPT[only]:
                db.table(table.name).drop()
        for name, searched in _SEARCHED.items():
            if db.table(name).exists():
                db.table(name).enable_fts(searched, tokenize="porter unicode61")
