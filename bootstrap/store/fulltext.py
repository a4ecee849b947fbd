"""SQLite's full-text index of the documents. It holds the places of terms, and no copy of the text."""

import json
from collections.abc import Collection, Iterator, Sequence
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

    def count(self, term: str) -> int:
        """How often a term occurs, which is far quicker to learn than where."""
        self._connection.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp._counts USING fts5vocab(main, _terms, row)"
        )
        return sum(
            count for (count,) in self._connection.execute("SELECT cnt FROM _counts WHERE term = ?", [term])
        )

    def documents(self, phrases: Collection[Sequence[str]]) -> int:
        """How many have any of the phrases."""
        if not phrases:
            return 0
        either = " OR ".join(map(_quoted, phrases))
        return self._connection.execute("SELECT count(*) FROM _terms(?)", [either]).fetchone()[0]

    def each_place(self, term: str) -> Iterator[int]:
        """In order, and read only as far as they are used."""
        rows = self._connection.execute(f"SELECT doc * {STRIDE} + offset FROM _places WHERE term = ?", [term])
        return (place for (place,) in rows)

    def places(self, phrase: Sequence[str]) -> set[int]:
        """Where the phrase starts."""
        query = f"""SELECT json_group_array(doc * {STRIDE} + offset - :shift) FROM _places
            WHERE term = :term AND doc IN (SELECT rowid FROM _terms(:phrase))"""
        values = ({"shift": n, "term": term, "phrase": _quoted(phrase)} for n, term in enumerate(phrase))
        first, *others = (json.loads(self._connection.execute(query, one).fetchone()[0]) for one in values)
        return set(first).intersection(*others)


def _quoted(phrase: Sequence[str]) -> str:
    """No term holds ASCII punctuation, so none can end the quotation."""
    return f'"{" ".join(phrase)}"'
