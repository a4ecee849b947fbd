"""What the latest `discover` found. It quotes the documents, so `remove` drops it."""

from sqlite3 import Connection
from typing import Any

from bootstrap.discovered import Discovered, FoundClass, FoundEvent, Suggestion, Term
from bootstrap.store.rows import Table

PARTS: dict[str, Table[Any]] = {
    "terms": Table("terms", Term),
    "classes": Table("found_classes", FoundClass),
    "events": Table("found_events", FoundEvent),
    "suggestions": Table("suggestions", Suggestion),
}
DISCOVERY = Table("discovery", Discovered, omit=tuple(PARTS))
TABLES = (DISCOVERY, *PARTS.values())


def read(db: Connection) -> Discovered | None:
    if not DISCOVERY.exists(db):
        return None
    return DISCOVERY.value(
        next(DISCOVERY.rows(db)), **{name: table.values(db) for name, table in PARTS.items()}
    )


def write(db: Connection, found: Discovered) -> None:
    DISCOVERY.replace(db, [found])
    for name, table in PARTS.items():
        table.replace(db, getattr(found, name))
