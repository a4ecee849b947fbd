"""SQLite's full-text index of the documents. It holds the places of terms, and no copy of the text."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

from bootstrap.language.terms import terms

STRIDE = 1 << 32  # a place is a document's position times this, plus the number of a token in it


def create(connection: Connection) -> None:
    connection.execute("CREATE VIRTUAL TABLE _terms USING fts5(terms, content='', tokenize=ascii)")
    connection.execute("CREATE VIRTUAL TABLE _places USING fts5vocab(_terms, instance)")
    catch_up(connection)


def catch_up(connection: Connection) -> None:
    """Index the documents that were added since the last call."""
    last = connection.execute("SELECT rowid FROM _terms ORDER BY rowid DESC LIMIT 1").fetchone() or (0,)
    new = connection.execute(
        "SELECT position, text FROM documents WHERE position > ? ORDER BY position", last
    )
    rows = ((position, " ".join(terms(text))) for position, text in new)
    connection.executemany("INSERT INTO _terms (rowid, terms) VALUES (?, ?)", rows)


def rebuild(connection: Connection) -> None:
    """Start afresh, since deleting a row would only mark its terms as deleted."""
    connection.execute("INSERT INTO _terms (_terms) VALUES ('delete-all')")
    catch_up(connection)


class FullText:
    """Looks up phrases, each a sequence of terms."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def has(self, phrase: Sequence[str]) -> bool:
        rows = self._connection.execute("SELECT 1 FROM _terms(?) LIMIT 1", [_quoted(phrase)])
        return rows.fetchone() is not None

    def has_prefix(self, letters: str) -> bool:
        """Whether any term begins so."""
        rows = self._connection.execute("SELECT term FROM _places WHERE term >= ? LIMIT 1", [letters])
        return any(term.startswith(letters) for (term,) in rows)

    def places(self, phrase: Sequence[str]) -> list[int]:
        """Where the phrase starts."""
        query = f"SELECT json_group_array(doc * {STRIDE} + offset - :shift) FROM _places WHERE term = :term"
        if len(phrase) > 1:
            query += " AND doc IN (SELECT rowid FROM _terms(:phrase))"
        values = ({"shift": n, "term": term, "phrase": _quoted(phrase)} for n, term in enumerate(phrase))
        first, *others = (json.loads(self._connection.execute(query, one).fetchone()[0]) for one in values)
        return list(set(first).intersection(*others)) if others else first


def _quoted(phrase: Sequence[str]) -> str:
    """No term holds ASCII punctuation, so none can end the quotation."""
    return f'"{" ".join(phrase)}"'
