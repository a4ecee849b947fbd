"""A look at the texts and their spans that starts at once: `Store` loads NumPy and pydantic, and this does not."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from bootstrap.document import Document
from bootstrap.store import database
from bootstrap.store.database import PATIENCE
from bootstrap.store.fulltext import FullText

Marked = tuple[int, int, str, float]  # a span's start, end, class and confidence


class Snapshot:
    """One state of the database. Documents go by their positions, which give the order of adding."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.full_text = FullText(connection)

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(self._connection.execute("SELECT id, position FROM documents"))

    def document(self, position: int) -> Document:
        """Without its metadata."""
        row = self._connection.execute("SELECT id, text FROM documents WHERE position = ?", [position])
        return Document(*row.fetchone())

    def model(self) -> bytes | None:
        return next((data for (data,) in self._connection.execute("SELECT data FROM model")), None)

    @cached_property
    def learned(self) -> bool:
        return self._connection.execute("SELECT 1 FROM runs").fetchone() is not None

    @cached_property
    def user_spans(self) -> dict[int, list[Marked]]:
        """The mark-up that is in force, in each document that has been marked up."""
        layers: dict[str, list[str]] = defaultdict(list)
        rows = "SELECT document, action, value FROM judgments WHERE kind = 'spans' ORDER BY id"
        for id, action, value in self._connection.execute(rows):
            if action == "undo":
                del layers[id][-1:]
            else:
                layers[id].append(value)
        return {
            self.positions[id]: [(s["start"], s["end"], s["label"], 1.0) for s in json.loads(history[-1])]
            for id, history in layers.items()
            if history
        }

    def model_documents(self) -> set[int]:
        """Those that the latest run saw."""
        seen = self._connection.execute("SELECT document FROM relevance") if self.learned else ()
        return {self.positions[id] for (id,) in seen}

    def model_hierarchy(self) -> dict[str, list[str]]:
        """The classes of the task that the latest run saw, each with its narrower ones."""
        task = json.loads(self._connection.execute("SELECT task FROM model").fetchone()[0])
        return {name: [] for name in task["seeds"]} | task["narrower"]

    def model_classes(self) -> set[str]:
        labels = self._connection.execute("SELECT DISTINCT label FROM spans") if self.learned else ()
        return {label for (label,) in labels}

    def model_counts(self, classes: Collection[str]) -> dict[int, int]:
        """How many spans of these classes the latest run stored, for each document that has any."""
        # NOT INDEXED: one pass over the table is quicker than a visit to each row by way of the index.
        query = f"SELECT document, count(*) FROM spans NOT INDEXED WHERE {_among(classes)} GROUP BY document"
        counts = self._connection.execute(query, [*classes]) if self.learned else ()
        return {self.positions[id]: count for id, count in counts}

    def model_spans(self, id: str, classes: Collection[str]) -> list[Marked]:
        query = f'SELECT start, "end", label, confidence FROM spans WHERE document = ? AND {_among(classes)}'
        return self._connection.execute(query, [id, *classes]).fetchall()


def _among(classes: Collection[str]) -> str:
    return f"label IN ({', '.join('?' * len(classes))})"


@contextmanager
def snapshot(path: Path) -> Iterator[Snapshot]:
    with database.explaining_failures(path), closing(sqlite3.connect(path, timeout=PATIENCE)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")  # the file may be somebody else's
        stamp = [
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        ]
        if stamp != [database.APPLICATION_ID, database.FORMAT]:
            database.connect(path, PATIENCE).close()  # creates, migrates or refuses it
        connection.execute("BEGIN")
        yield Snapshot(connection)
