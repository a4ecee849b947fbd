"""One state of the database, for the commands that only look at it, and the queries that only they need."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from bootstrap.document import Document
from bootstrap.judgments import Judgments
from bootstrap.results import Span
from bootstrap.store import finding_tables, log, result_tables
from bootstrap.store.fulltext import FullText
from bootstrap.store.log import Judgment
from bootstrap.store.store import Store


class Snapshot(Store):
    """Nothing changes under it, so it remembers what it has read. A position gives the order of adding."""

    def in_force(self, document: str | None = None) -> list[Judgment]:
        return self._in_force if document is None else super().in_force(document)

    @cached_property
    def _in_force(self) -> list[Judgment]:
        return super().in_force()

    @cached_property
    def markup(self) -> Judgments:
        """Only the layers of spans, and the answers about single spans."""
        return log.gather(log.replay(self._db, kinds=("spans", "span")))

    @cached_property
    def learned(self) -> bool:
        return self.run() is not None

    @cached_property
    def full_text(self) -> FullText:
        return FullText(self._db)

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT id, position FROM documents"))

    def at(self, position: int) -> Document:
        """Without its metadata."""
        row = self._db.execute("SELECT id, text FROM documents WHERE position = ?", [position])
        return Document(*row.fetchone())

    def lexicon_sizes(self) -> dict[str, int]:
        """How many phrases each class has accepted."""
        return self._counts("class_name", "lexicon WHERE accepted")

    def template_counts(self) -> dict[str, int]:
        return self._counts("event", "templates")

    def pattern_count(self) -> int:
        return finding_tables.PATTERNS.count(self._db)

    def relevant_count(self) -> int:
        return result_tables.RELEVANCE.count(self._db, "WHERE relevant")

    def fillers(self) -> list[result_tables.Filled]:
        return result_tables.filled(self._db)

    def ruled_spans(self) -> list[result_tables.Ruled]:
        return result_tables.ruled(self._db)

    def model_documents(self) -> set[int]:
        """Those that the latest run saw."""
        seen = self._db.execute("SELECT document FROM relevance") if self.learned else ()
        return {self.positions[id] for (id,) in seen}

    def model_classes(self) -> set[str]:
        labels = self._db.execute("SELECT DISTINCT label FROM spans") if self.learned else ()
        return {label for (label,) in labels}

    def model_counts(self, classes: Collection[str]) -> dict[int, int]:
        """How many spans of these classes the latest run stored, for each document that has any."""
        rows = f"spans WHERE label IN ({', '.join('?' * len(classes))})"
        return {self.positions[id]: count for id, count in self._counts("document", rows, *classes).items()}

    def model_spans(self, id: str) -> tuple[Span, ...]:
        return result_tables.spans_in(self._db, id) if self.learned else ()

    def _counts(self, column: str, rows: str, *parameters: str) -> dict[str, int]:
        query = f"SELECT {column}, count(*) FROM {rows} GROUP BY {column}"
        return dict(self._db.execute(query, parameters)) if self.learned else {}


@contextmanager
def snapshot(path: Path) -> Iterator[Snapshot]:
    with Snapshot(path) as opened, opened.transaction():
        yield opened
