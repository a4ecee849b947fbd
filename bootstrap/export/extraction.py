"""What `extract` returns: results that can be iterated over, or saved in any format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bootstrap.errors import BootstrapError
from bootstrap.export.database import write_database
from bootstrap.export.files import JSON_LINES, Output, format_of, whole, write_json_lines
from bootstrap.export.incidents import write_incidents
from bootstrap.export.lines import LAYERS, result_to_json
from bootstrap.export.sheet import write_sheet
from bootstrap.export.tables import TABLE_WRITERS
from bootstrap.intake.inputs import Remarks
from bootstrap.results import Result
from bootstrap.task.spec import Task

FORMATS = (*JSON_LINES, *TABLE_WRITERS, ".db")


@dataclass
class Written:
    """How much an output holds. `path` is None for a stream."""

    path: Path | None = None
    documents: int = 0
    relevant: int = 0
    spans: int = 0
    templates: int = 0
    incidents: int | None = None  # rows, where there is one an incident
    notes: tuple[str, ...] = ()  # what another tool's format could not hold

    def count(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.documents += 1
            self.relevant += result.relevant
            self.spans += len(result.spans)
            self.templates += len(result.templates)
            yield result


@dataclass(frozen=True)
class Extraction:
    """Nothing is extracted until it is iterated over or saved, and results stream."""

    produce: Callable[[], Iterable[Result]]
    task: Task
    check: Callable[[str | Path], Path]  # refuses an output that would replace something precious
    remarks: Remarks  # filled in as the inputs are read
    only: str | None = None
    min_confidence: float = 0.0

    def __post_init__(self) -> None:
        if self.only not in LAYERS:
            raise BootstrapError(f"--only takes templates or relevance, not {self.only!r}.")
        if not 0 <= self.min_confidence <= 1:
            raise BootstrapError(f"--min-confidence takes a number from 0 to 1, not {self.min_confidence:g}.")

    def __iter__(self) -> Iterator[Result]:
        return map(self._confident, self.produce())

    def save(self, output: Output, by_incident: bool = False, write_as: str | None = None) -> Written:
        """Write a `.jsonl`, `.jsonl.gz`, `.csv`, `.xlsx` or `.db` file, or JSON Lines to a stream."""
        if write_as:
            return self._save_as(write_as, output, by_incident)
        if by_incident:
            self._check_incidents(output)
        if not isinstance(output, str | Path):
            written = Written()
            write_json_lines(self._lines(written.count(self)), output)
            return written
        path = self.check(output)
        suffix, written = format_of(path, FORMATS), Written(path)
        results = written.count(self)
        # Start reading first: then a wrong input leaves no trace, and the draft is not taken for an input.
        started = chain(list(islice(results, 1)), results)
        with whole(path) as draft:
            if by_incident:
                written.incidents = write_incidents(started, self.task, suffix, draft)
            elif suffix in TABLE_WRITERS:
                write_sheet(started, self.task, self.only, suffix, draft)
            elif suffix == ".db":
                write_database(started, self.only, draft)
            else:
                write_json_lines(self._lines(started), draft)
        return written

    def _save_as(self, format: str, output: Output, by_incident: bool) -> Written:
        """Write another tool's format, such as "brat". All results are held in memory."""
        from bootstrap.export.annotations import write_results  # late, since it is slow to import

        if self.only or by_incident:
            raise BootstrapError(
                f"--write-as writes all that {format} can hold. Leave out --only and --by-incident."
            )
        target = self.check(output) if isinstance(output, str | Path) else output
        written = Written(target if isinstance(target, Path) else None)
        written.notes = write_results(written.count(self), self.task, format, target)
        return written

    def _check_incidents(self, output: Output) -> None:
        if not self.task.events or self.only == "relevance":
            raise BootstrapError(
                "--by-incident needs templates: a task with events, and no --only relevance."
            )
        if not isinstance(output, str | Path) or format_of(Path(output), FORMATS) not in TABLE_WRITERS:
            raise BootstrapError(f"--by-incident writes a table. Name a {' or '.join(TABLE_WRITERS)} file.")

    def _lines(self, results: Iterable[Result]) -> Iterator[dict[str, Any]]:
        return (result_to_json(result, self.task, self.only) for result in results)

    def _confident(self, result: Result) -> Result:
        least = self.min_confidence
        return replace(
            result,
            spans=tuple(span for span in result.spans if span.confidence >= least),
            templates=tuple(
                replace(template, fillers=tuple(f for f in template.fillers if f.confidence >= least))
                for template in result.templates
                if template.confidence >= least
            ),
        )
