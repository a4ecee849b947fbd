"""Dataclasses as plain tables: a column a field, with JSON for whatever is not a scalar."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from sqlite3 import Connection, Cursor
from types import UnionType
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from bootstrap.store.database import scalar, schema
from bootstrap.store.encoding import from_json, to_json

T = TypeVar("T")
Row = dict[str, Any]


def _column_type(hint: Any) -> type | None:
    if get_origin(hint) is Literal:
        return str
    if get_origin(hint) is UnionType:  # `X | None`
        return _column_type(get_args(hint)[0])
    return hint if hint in (str, int, float, bool) else None


@dataclass(frozen=True)
class Table(Generic[T]):
    """Where values of one dataclass are kept, in the order written."""

    name: str
    shape: type[T]
    extra: Mapping[str, type] = field(default_factory=dict)  # columns that link a row, or help a reader
    omit: tuple[str, ...] = ()  # fields that are kept in other tables
    links: Mapping[str, str] = field(default_factory=dict)  # the table that each foreign key points into
    readers: Mapping[str, Callable[[str], Any]] = field(default_factory=dict)  # for fields with a union

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return {name: hint for name, hint in get_type_hints(self.shape).items() if name not in self.omit}

    @cached_property
    def _fields(self) -> dict[str, type | None]:
        return {name: _column_type(hint) for name, hint in self._hints.items()}

    def create(self, db: Connection) -> None:
        """Start the table afresh, with the columns that the dataclass has today."""
        table = schema(db).table(self.name)
        table.create(
            {**self.extra, **{name: kind or str for name, kind in self._fields.items()}},
            pk="id" if "id" in self.extra else None,
            foreign_keys=[(column, other, "id") for column, other in self.links.items()],
            replace=True,
        )
        for column in self.links:
            table.create_index([column])

    def exists(self, db: Connection) -> bool:
        return scalar(db, "SELECT count(*) FROM sqlite_master WHERE name = ?", self.name) > 0

    def count(self, db: Connection, where: str = "") -> int:
        return scalar(db, f'SELECT count(*) FROM "{self.name}" {where}')

    def row(self, value: T, **extra: Any) -> Row:
        cells = ((name, kind or to_json, getattr(value, name)) for name, kind in self._fields.items())
        return extra | {name: None if cell is None else write(cell) for name, write, cell in cells}

    def insert(self, db: Connection, rows: Iterable[Row]) -> None:
        """A column that a row lacks is null."""
        columns = [*self.extra, *self._fields]
        self.insert_cells(db, ([row.get(name) for name in columns] for row in rows))

    def insert_cells(self, db: Connection, rows: Iterable[Sequence[Any]]) -> None:
        """Rows of plain values: the extra columns, and then the fields."""
        places = ", ".join("?" * (len(self.extra) + len(self._fields)))
        db.executemany(f'INSERT INTO "{self.name}" VALUES ({places})', rows)

    def replace(self, db: Connection, values: Iterable[T]) -> None:
        self.create(db)
        self.insert(db, map(self.row, values))

    def rows(self, db: Connection, where: str = "", *parameters: str) -> Iterator[Row]:
        cursor = self.cells(db, where, *parameters)
        columns = [name for name, *_ in cursor.description]
        return (dict(zip(columns, cells, strict=True)) for cells in cursor)

    def cells(self, db: Connection, where: str = "", *parameters: str) -> Cursor:
        """The same as tuples, as `insert_cells` takes them."""
        return db.execute(f'SELECT * FROM "{self.name}" {where} ORDER BY rowid', parameters)

    def value(self, row: Row, **omitted: Any) -> T:
        """The value in a row. A field that is newer than the row takes its default."""
        stored = {name: self._read(name, row[name]) for name in self._fields if name in row}
        return self.shape(**stored, **omitted)

    def values(self, db: Connection, where: str = "", *parameters: str) -> tuple[T, ...]:
        return tuple(map(self.value, self.rows(db, where, *parameters)))

    def _read(self, name: str, cell: Any) -> Any:
        if cell is None:
            return None
        read = self.readers.get(name) or self._fields[name]
        return read(cell) if read else from_json(cell, self._hints[name])
