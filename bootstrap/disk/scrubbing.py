"""Clear what was deleted out of a SQLite file."""

import sqlite3
from pathlib import Path

from bootstrap.errors import BootstrapError


def scrub(connection: sqlite3.Connection, path: Path) -> None:
    """Rewrite the file without its free pages, and empty its write-ahead log."""
    connection.execute("VACUUM")
    busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise BootstrapError(
            f"The text is deleted from {path}, but another program is still reading the old pages. Close that "
            "program and run `bootstrap status`, which clears them."
        )
