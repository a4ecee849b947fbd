"""The `documents` table. A stored text never changes, so offsets and judgments stay true."""

import json
from dataclasses import dataclass
from hashlib import sha256
from sqlite3 import Connection

from bootstrap.corpus.storable import SURROGATE
from bootstrap.document import Document


@dataclass(frozen=True)
class Placed:
    """Where a document is stored. `id` differs from `given` when another text had that id first."""

    given: str
    id: str
    new: bool


def storable(text: str) -> str:
    """Replace halves of surrogate pairs, which UTF-8 cannot hold. Offsets do not move."""
    return SURROGATE.sub("\ufffd", text)


def place(db: Connection, document: Document) -> Placed:
    """Store a document unless it is there already."""
    name, text = storable(document.id), storable(document.text)
    while (holder := find(db, name)) and holder.text != text:
        # The suffix depends on the text alone, so adding the same file again finds it here.
        name += f"~{sha256(text.encode()).hexdigest()[:8]}"
    if holder is None:
        metadata = storable(json.dumps(dict(document.metadata), ensure_ascii=False, default=str))
        db.execute("INSERT INTO documents (id, metadata, text) VALUES (?, ?, ?)", [name, metadata, text])
    return Placed(document.id, name, new=holder is None)


def find(db: Connection, id: str) -> Document | None:
    return next(iter(select(db, "WHERE id = ?", storable(id))), None)


def select(db: Connection, where: str = "", *parameters: str) -> list[Document]:
    rows = db.execute(f"SELECT id, text, metadata FROM documents {where} ORDER BY position", parameters)
    return [Document(id, text, json.loads(metadata)) for id, text, metadata in rows]
