"""Opening the database: its format, its migrations, and its failures in plain words."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bootstrap.errors import BootstrapError
from bootstrap.store import fulltext

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"boot")
PATIENCE = 30.0  # seconds that a writer waits for another


def _first_format(db: Database) -> None:
    db.executescript(f"""
        PRAGMA application_id = {APPLICATION_ID};
        CREATE TABLE documents (
            position INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            metadata TEXT NOT NULL,
            text TEXT NOT NULL
        );
        CREATE TABLE files (path TEXT PRIMARY KEY, digest TEXT NOT NULL);
        CREATE TABLE judgments (
            id INTEGER PRIMARY KEY,
            action TEXT NOT NULL CHECK (action IN ('answer', 'skip', 'undo', 'layer')),
            kind TEXT NOT NULL,
            document TEXT,
            subject TEXT NOT NULL,
            value TEXT,
            who TEXT NOT NULL,
            "when" TEXT NOT NULL
        );
        CREATE TRIGGER judgments_are_not_changed BEFORE UPDATE ON judgments
            BEGIN SELECT RAISE(ABORT, 'judgments are append-only'); END;
        CREATE TRIGGER judgments_are_not_deleted BEFORE DELETE ON judgments
            BEGIN SELECT RAISE(ABORT, 'judgments are append-only'); END;
        CREATE TABLE runs (
            number INTEGER PRIMARY KEY,
            finished TEXT NOT NULL,
            methods TEXT NOT NULL,
            documents INTEGER NOT NULL,
            words INTEGER NOT NULL,
            judgments_digest TEXT NOT NULL
        );
        CREATE TABLE model (run INTEGER PRIMARY KEY REFERENCES runs, task TEXT NOT NULL, data BLOB NOT NULL);
    """)


def _full_text(db: Database) -> None:
    fulltext.create(db.conn)


# A new format appends a step. The tables of what was learned need none: each run makes them afresh.
STEPS = (_first_format, _full_text)
FORMAT = len(STEPS)


def connect(path: Path, patience: float) -> sqlite3.Connection:
    """Open, create or migrate the database. A writer waits `patience` seconds for another."""
    db = sqlite3.connect(path, timeout=patience)
    try:
        db.execute("PRAGMA trusted_schema = OFF")  # the file may be somebody else's
        db.execute("PRAGMA secure_delete = ON")  # removed text is overwritten even if no vacuum follows
        with transaction(db):
            found = _format(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")  # an answer survives a power cut
        if found < FORMAT:
            _migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def schema(db: sqlite3.Connection) -> Database:
    """For making and dropping tables. Nothing else uses sqlite-utils, which loads NumPy, and pandas if it can."""
    from sqlite_utils import Database

    return Database(db, execute_plugins=False)


def scalar(db: sqlite3.Connection, query: str, *parameters: str) -> Any:
    """The answer to a query that has one row of one column."""
    return db.execute(query, parameters).fetchone()[0]


def _format(db: sqlite3.Connection, path: Path) -> int:
    used = scalar(db, "SELECT count(*) FROM sqlite_master")
    if used and scalar(db, "PRAGMA application_id") != APPLICATION_ID:
        raise BootstrapError(f"{path} is another program's database. Move it out of the project's folder.")
    found = scalar(db, "PRAGMA user_version")
    if found > FORMAT:
        raise BootstrapError(
            f"{path} has format {found}, and this version of bootstrap reads formats up to {FORMAT}. "
            "Upgrade bootstrap-ie to open it."
        )
    return found


def _migrate(db: sqlite3.Connection) -> None:
    from sqlite_utils import Migrations

    migrations = Migrations("bootstrap")
    for step in STEPS:
        migrations()(step)
    with transaction(db, write=True):
        migrations.apply(schema(db))
        db.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def transaction(db: sqlite3.Connection, write: bool = False) -> Iterator[None]:
    """See one state of the database, and change all or nothing. One inside another is part of that one."""
    if db.in_transaction:
        yield
        return
    # A writer takes its lock first: on taking it later, SQLite fails at once instead of waiting.
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


@contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Turn the SQLite failures that a user can mend into errors that say how."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if remedy is None:
            raise
        raise BootstrapError(f"{path} {remedy}") from error


_DAMAGED = "is damaged, or is not a database. Restore it from a backup, or try the sqlite3 shell's .recover."
_UNWRITABLE = "cannot be opened for writing. Check the permissions of the file and of its folder."
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "is locked: another command is writing to it. Try again when that one has finished.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Nothing is lost. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk has room, and try again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
}
