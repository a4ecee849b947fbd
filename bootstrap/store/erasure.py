"""Take documents out of the database, with all that was said about them or learned from them."""

import json
from collections.abc import Collection
from sqlite3 import Connection

from bootstrap.store import audits, changes, database, discoveries, finding_tables, fulltext, result_tables

_GONE = "(SELECT value FROM json_each(:ids))"


def erase(db: Connection, ids: Collection[str]) -> None:
    from sqlite_utils.db import quote_identifier  # imported late because it loads NumPy

    learned = *result_tables.TABLES, *finding_tables.TABLES, *discoveries.TABLES
    for table in (*learned, changes.CHANGES, audits.AUDITS):
        database.schema(db).table(table.name).drop(ignore=True)
    db.execute("DELETE FROM model")
    db.execute("DELETE FROM runs")
    gone = {"ids": json.dumps(list(ids))}
    db.execute(f"DELETE FROM documents WHERE id IN {_GONE}", gone)
    fulltext.rebuild(db)

    # The one exception to an append-only log: a judgment quotes its document, and the id may be used again.
    guards = database.schema(db).table("judgments").triggers
    for guard in guards:
        db.execute(f"DROP TRIGGER {quote_identifier(guard.name)}")
    db.execute(f"DELETE FROM judgments WHERE document IN {_GONE}", gone)
    db.execute(
        f"""UPDATE judgments SET subject = json_set(subject, '$.examples', json_array())
        WHERE EXISTS (
            SELECT 1 FROM json_each(subject, '$.examples') AS example
            WHERE json_extract(example.value, '$.document') IN {_GONE}
        )""",
        gone,
    )
    for guard in guards:
        db.execute(guard.sql)
