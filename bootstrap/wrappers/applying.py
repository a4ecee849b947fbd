"""Apply a wrapper to a stream of pages, check what it finds, and write that out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bootstrap.corpus.records import Problem
from bootstrap.errors import BootstrapError
from bootstrap.export.files import JSON_LINES, Output, check_output, format_of, whole, write_json_lines
from bootstrap.export.sheet import distinct_columns
from bootstrap.export.tables import TABLE_WRITERS
from bootstrap.intake.inputs import Remarks
from bootstrap.store.database import explaining_failures
from bootstrap.wrappers.layouts import Layout, Record
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.scan import Allowance
from bootstrap.wrappers.verification import Fault, Verifier

FORMATS = (*JSON_LINES, *TABLE_WRITERS, ".db")


@dataclass(frozen=True)
class Wrapped:
    """One page's records. `broken` names the fields that the page shows to be broken."""

    id: str
    records: Sequence[Record]
    broken: Sequence[str] = ()

    @property
    def parents(self) -> dict[int, int]:
        """For each record that stands inside another, that other. Both are places in `records`."""
        reaches = [
            (one.node, one.last or 0, at) for at, one in enumerate(self.records) if one.node is not None
        ]
        parents: dict[int, int] = {}
        around: list[tuple[int, int, int]] = []
        for node, last, at in sorted(reaches, key=lambda reach: (reach[0], -reach[1])):
            while around and (around[-1][1] < last or around[-1][:2] == (node, last)):
                around.pop()
            if around:
                parents[at] = around[-1][2]
            around.append((node, last, at))
        return parents

    def to_json(self) -> dict[str, Any]:
        templates: list[dict[str, Any]] = [
            {"type": one.type, "slots": {name: [[v] for v in values] for name, values in one.values.items()}}
            for one in self.records
        ]
        for at, parent in self.parents.items():
            templates[at]["parent"] = parent
        return {"id": self.id, "templates": templates} | (
            {"broken": list(self.broken)} if self.broken else {}
        )


@dataclass
class Report:
    """Complete once every page has been read."""

    pages: int = 0
    records: int = 0
    remarks: Remarks = field(default_factory=Remarks)
    refused: list[Problem] = field(default_factory=list)  # pages past a limit, which get no records
    verifiers: Sequence[Verifier] = ()

    @property
    def faults(self) -> list[Fault]:
        return [fault for verifier in self.verifiers for fault in verifier.faults()]

    @property
    def is_sound(self) -> bool:
        return not self.faults and not self.refused


def extract(layouts: Sequence[Layout], page: Page) -> list[list[Record]]:
    allowance = Allowance(page)
    return [layout.records(page, allowance) for layout in layouts]


class Application:
    def __init__(
        self, layouts: Sequence[Layout], read: Callable[[Remarks], Iterator[Page]], inputs: Sequence[Path]
    ) -> None:
        self.layouts, self._read, self._inputs, self.report = layouts, read, inputs, Report()

    def __iter__(self) -> Iterator[Wrapped]:
        self.report = report = Report(verifiers=[Verifier(layout) for layout in self.layouts])
        for page in self._read(report.remarks):
            report.pages += 1
            try:
                found = extract(self.layouts, page)
                pairs = zip(report.verifiers, found, strict=True)
                broken = [name for verifier, own in pairs for name in verifier.check(page, own, any(found))]
            except BootstrapError as error:
                report.refused.append(Problem(page.id, str(error)))
                found, broken = [], self._names
            wrapped = Wrapped(page.id, [*chain(*found)], list(dict.fromkeys(broken)))
            report.records += len(wrapped.records)
            yield wrapped

    def save(self, output: Output) -> Report:
        """Write a `.jsonl`, `.jsonl.gz`, `.csv`, `.xlsx` or `.db` file, or JSON Lines to a stream."""
        if not isinstance(output, str | Path):
            write_json_lines(map(Wrapped.to_json, self), output)
            return self.report
        path = check_output(output, self._inputs)
        if any(path.resolve().is_relative_to(source.resolve()) for source in self._inputs):
            raise BootstrapError(
                f"{path} is among the pages, so it would be read as one. Write it elsewhere."
            )
        suffix, results = format_of(path, FORMATS), iter(self)
        started = chain(list(islice(results, 1)), results)  # so that a wrong input leaves no trace
        columns = distinct_columns(self._names, "field.", taken=["id", "type", "record"])
        with whole(path) as draft:
            if suffix in TABLE_WRITERS:
                rows = (_row(page.id, record, columns) for page in started for record in page.records)
                TABLE_WRITERS[suffix](["id", "type", *columns.values()], rows, draft)
            elif suffix == ".db":
                _write_database(started, columns, draft)
            else:
                write_json_lines(map(Wrapped.to_json, started), draft)
        return self.report

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(one.name for layout in self.layouts for one in layout.fields))


def _row(id: str, record: Record, columns: dict[str, str]) -> dict[str, Any]:
    values = record.values
    return {"id": id, "type": record.type} | {
        column: "; ".join(values.get(name, ())) or None for name, column in columns.items()
    }


def _write_database(pages: Iterator[Wrapped], columns: dict[str, str], path: Path) -> None:
    from sqlite_utils import Database  # imported late because it loads NumPy

    with explaining_failures(path), Database(path, execute_plugins=False) as db, db.atomic():
        db.table("pages").create({"id": str, "records": int, "broken": str})
        own = {"record": int, "id": str, "type": str}
        db.table("records").create(own | dict.fromkeys(columns.values(), str), pk="record")
        keys = [("record", "records", "record")]
        db.table("fillers").create({"record": int, "field": str, "value": str}, foreign_keys=keys)
        db.table("nesting").create(
            {"record": int, "parent": int}, foreign_keys=[*keys, ("parent", "records", "record")]
        )
        insert = f"INSERT INTO records VALUES (NULL{', ?' * (2 + len(columns))})"
        for page in pages:
            db.execute(
                "INSERT INTO pages VALUES (?, ?, ?)",
                [page.id, len(page.records), "; ".join(page.broken) or None],
            )
            numbers = []
            for record in page.records:
                number = db.execute(insert, list(_row(page.id, record, columns).values())).lastrowid
                fillers = ((number, name, v) for name, values in record.values.items() for v in values)
                db.conn.executemany("INSERT INTO fillers VALUES (?, ?, ?)", fillers)
                numbers.append(number)
            pairs = ((numbers[at], numbers[parent]) for at, parent in page.parents.items())
            db.conn.executemany("INSERT INTO nesting VALUES (?, ?)", pairs)
