"""One run of the workbench: each change is saved, learned from, and can be taken back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from threading import RLock

from bootstrap.errors import BootstrapError
from bootstrap.workbench.pages.files import Files
from bootstrap.workbench.pages.marks import Marks
from bootstrap.workbench.pages.rows import Table
from bootstrap.wrappers import ExamplePage, Wrapper, learn
from bootstrap.wrappers.layouts import TreeLayout

MOST_STEPS = 200  # that can be undone


@dataclass(frozen=True)
class Stage:
    """Marks, and what was learned from them."""

    marks: Marks
    wrapper: Wrapper | None = None
    notes: Sequence[str] = ()
    _tables: dict[int, Table] = field(default_factory=dict)

    @classmethod
    def of(cls, marks: Marks) -> "Stage":
        if not marks.fields:
            return cls(marks)
        try:
            learned = learn(marks.taught, method="tree-path")  # the only one whose matches have a place
        except BootstrapError as error:
            return cls(marks, None, [str(error).replace(", or try another --method", "")])
        return cls(marks, learned.wrapper, learned.notes)

    @property
    def layout(self) -> TreeLayout | None:
        layouts = self.wrapper.layouts if self.wrapper else ()
        return next((one for one in layouts if isinstance(one, TreeLayout)), None)

    def table(self, at: int) -> Table:
        pages = self.marks.pages
        if not 0 <= at < len(pages):
            raise BootstrapError(f"There is no page {at + 1}. There are {len(pages)}.")
        if at not in self._tables:
            try:
                self._tables[at] = Table(pages[at], self.layout)
            except BootstrapError as error:
                raise BootstrapError(f"{pages[at].page.id} {error}") from error
        return self._tables[at]


@dataclass(frozen=True)
class _Step:
    marks: Marks  # to go back to
    page: int


class Sitting:
    def __init__(self, files: Files, marks: Marks, saved: Sequence[ExamplePage]) -> None:
        """`saved` are the examples as their file has them, and `marks` are those among the pages to be shown."""
        self.files, self.stage, self.changes = files, Stage.of(marks), 0
        self.lock = RLock()
        self.done: list[_Step] = []
        self.undone: list[_Step] = []
        earlier = self.stage if marks.taught == saved else Stage.of(replace(marks, pages=tuple(saved)))
        files.recognise(saved, earlier.wrapper)
        if not files.wrapper.exists():
            files.write_wrapper(self.stage.wrapper)

    def change(self, page: int, edit: Callable[[Marks, Table], Marks]) -> None:
        with self.lock:
            before = self.stage.marks
            if (marks := edit(before, self.stage.table(page))) != before:
                self.files.write_examples(marks.taught)
                self.done, self.undone = [*self.done[1 - MOST_STEPS :], _Step(before, page)], []
                self._learn(marks)

    def undo(self, redo: bool) -> int:
        """Returns the page on which the change was made."""
        with self.lock:
            source, target = (self.undone, self.done) if redo else (self.done, self.undone)
            if not source:
                raise BootstrapError(f"There is nothing to {'redo' if redo else 'undo'}.")
            self.files.write_examples(source[-1].marks.taught)
            step = source.pop()
            target.append(_Step(self.stage.marks, step.page))
            self._learn(step.marks)
            return step.page

    def _learn(self, marks: Marks) -> None:
        """The examples are on disk by now. If no wrapper fits them, the last that did stays in its file."""
        self.stage, self.changes = Stage.of(marks), self.changes + 1
        if self.stage.wrapper or not marks.fields:
            self.files.write_wrapper(self.stage.wrapper)
