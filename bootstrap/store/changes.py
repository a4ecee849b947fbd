"""What a run gained and lost against the one before it."""

from dataclasses import dataclass
from sqlite3 import Connection

from bootstrap.store.rows import Table


@dataclass(frozen=True)
class Item:
    """A phrase and its class, a pattern and what it is for, a document's id, or fillers and their event."""

    text: str
    group: str = ""
    document: str | None = None  # for a relevant document or a template


@dataclass(frozen=True)
class Difference:
    gained: tuple[Item, ...] = ()
    lost: tuple[Item, ...] = ()


@dataclass(frozen=True)
class Changes:
    since: str  # when the previous run finished
    phrases: Difference
    patterns: Difference
    relevant: Difference
    templates: Difference


Inventory = dict[str, dict[Item, None]]  # by kind; each an ordered set

CHANGES = Table("changes", Item, {"kind": str, "change": str})
_ITEMS = {
    "phrases": "SELECT phrase, class_name FROM lexicon WHERE accepted ORDER BY rowid",
    "patterns": """
        SELECT pattern, coalesce(class_name, event || '.' || slot, event, '') FROM patterns ORDER BY rowid""",
    "relevant": "SELECT document, '', document FROM relevance WHERE relevant ORDER BY relevance DESC, rowid",
    "templates": """
        SELECT coalesce((
            SELECT group_concat(fill, '; ') FROM (
                SELECT slot || ': ' || name AS fill FROM fillers WHERE template = templates.id ORDER BY 1
            )), ''), event, document
        FROM templates ORDER BY confidence DESC, id""",
}


def inventory(db: Connection) -> Inventory:
    """What the stored run holds, named as a person sees it."""
    return {kind: dict.fromkeys(Item(*row) for row in db.execute(query)) for kind, query in _ITEMS.items()}


def write(db: Connection, before: Inventory | None) -> None:
    CHANGES.create(db)
    if before is None:
        return
    for kind, after in inventory(db).items():
        for change, here, there in (("gained", after, before[kind]), ("lost", before[kind], after)):
            CHANGES.insert(
                db, (CHANGES.row(item, kind=kind, change=change) for item in here if item not in there)
            )


def read(db: Connection, since: str) -> Changes:
    def items(kind: str, change: str) -> tuple[Item, ...]:
        return CHANGES.values(db, "WHERE kind = ? AND change = ?", kind, change)

    return Changes(since, **{kind: Difference(items(kind, "gained"), items(kind, "lost")) for kind in _ITEMS})
