"""Dataclasses as plain tables: a column a field, with JSON for whatever is not a scalar."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

if TYPE_CHECKING:
    from sqlite_utils import Database

T = TypeVar("T")
Row = dict[str, Any]


def _scalar(hint: Any) -> type | None:
    if get_origin(hint) is Literal:
        return str
    if get_origin(hint) is UnionType:  # `X | None`
        return _scalar(get_args(hint)[0])
    return hint if hint in (str, int, float, bool) else None


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


@dataclass(frozen=True)
class Table(Generic[T]):
    """Where values of one dataclass are kept, in the order written."""

    name: str
    shape: type[T]
    extra: Mapping[str, type] = field(
        default_factory=dict
    )  # columns that tie a row to others, or help a reader
    omit: tuple[str, ...] = ()  # fields that are kept in other tables
    links: Mapping[str, str] = field(default_factory=dict)  # the table that each foreign key points into

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.shape)

    @cached_property
    def _fields(self) -> dict[str, type | None]:
        return {
            name: _scalar(hint) for name, hint in get_type_hints(self.shape).items() if name not in self.omit
        }

    def create(self, db: Database) -> None:
        """Start the table afresh, with the columns that the dataclass has today."""
        table = db.table(self.name)
        table.create(
            {**self.extra, **{name: kind or str for name, kind in self._fields.items()}},
            pk="id" if "id" in self.extra else None,
            foreign_keys=[(column, other, "id") for column, other in self.links.items()],
            replace=True,
        )
        for column in self.links:
            table.create_index([column])

    def row(self, value: T, **extra: Any) -> Row:
        return extra | self._adapter.dump_python(value, mode="json", exclude=set(self.omit))

    def insert(self, db: Database, rows: Iterable[Row]) -> None:
        """A column that a row lacks is null."""
        columns = [*self.extra, *self._fields]
        self.insert_cells(db, ([_cell(row.get(name)) for name in columns] for row in rows))

    def insert_cells(self, db: Database, rows: Iterable[Sequence[Any]]) -> None:
        """Rows of plain values: the extra columns, and then the fields."""
        places = ", ".join("?" * (len(self.extra) + len(self._fields)))
        db.conn.executemany(f'INSERT INTO "{self.name}" VALUES ({places})', rows)

    def replace(self, db: Database, values: Iterable[T]) -> None:
        self.create(db)
        self.insert(db, map(self.row, values))

    def rows(self, db: Database, where: str = "", *parameters: str) -> Iterator[Row]:
        return db.query(f'SELECT * FROM "{self.name}" {where} ORDER BY rowid', parameters)

    def value(self, row: Row, **omitted: Any) -> T:
        """The value in a row. A field that is newer than the row takes its default."""
        stored = {
            name: row[name] if kind or row[name] is None else json.loads(row[name])
            for name, kind in self._fields.items()
            if name in row
        }
        return self._adapter.validate_python(stored | omitted)

    def values(self, db: Database) -> tuple[T, ...]:
        return tuple(map(self.value, self.rows(db)))
