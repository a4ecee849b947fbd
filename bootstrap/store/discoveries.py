"""What the latest `discover` found. It quotes the documents, so `remove` drops it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bootstrap.discovered import Discovered, FoundClass, FoundEvent, Suggestion, Term
from bootstrap.store.rows import Table

if TYPE_CHECKING:
    from sqlite_utils import Database

PARTS: dict[str, Table[Any]] = {
    "terms": Table("terms", Term),
    "classes": Table("found_classes", FoundClass),
    "events": Table("found_events", FoundEvent),
    "suggestions": Table("suggestions", Suggestion),
}
DISCOVERY = Table("discovery", Discovered, omit=tuple(PARTS))
TABLES = (DISCOVERY, *PARTS.values())


def read(db: Database) -> Discovered | None:
    if not db.table(DISCOVERY.name).exists():
        return None
    return DISCOVERY.value(
        next(DISCOVERY.rows(db)), **{name: table.values(db) for name, table in PARTS.items()}
    )


def write(db: Database, found: Discovered) -> None:
    DISCOVERY.replace(db, [found])
    for name, table in PARTS.items():
        table.replace(db, getattr(found, name))
