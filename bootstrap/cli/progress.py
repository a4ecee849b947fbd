"""Show long work on standard error: bars in a terminal, and plain lines elsewhere."""

from __future__ import annotations

from datetime import timedelta
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Self

from rich.filesize import decimal
from rich.text import Text

from bootstrap.cli.consoles import WIDEST, err
from bootstrap.cli.text import one_line
from bootstrap.findings import Round
from bootstrap.phrasing import counted
from bootstrap.progress import Watcher

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

LINE_EVERY = 15.0  # seconds between the lines about one activity, where there is no terminal
WORTH_A_LINE = 2.0  # seconds that an activity must last to stay on the screen
SETTLING = 1.0  # seconds before the time left is worth estimating


class TerminalWatcher(Watcher):
    """Shows nothing outside its `with` block, so it never draws over a prompt."""

    def __init__(self, rounds: bool = False) -> None:
        self._shows_rounds = rounds
        self._watching = False
        self._stage = ""
        self._bar: TaskID | None = None
        self._activity, self._unit = "", ""
        self._total: int | None = None
        self._done, self._began, self._told = 0, 0.0, 0.0
        self._first: tuple[float, int] | None = None

    @cached_property
    def _bars(self) -> Progress:
        """Made late, since a quick command shows none."""
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        return Progress(
            SpinnerColumn("line" if err.options.ascii_only else "dots"),
            TextColumn("{task.description}", markup=False),
            BarColumn(24),
            TextColumn("{task.fields[detail]}", markup=False),
            TimeElapsedColumn(),
            console=err,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=5,
        )

    def __enter__(self) -> Self:
        self._watching = not err.quiet
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        shown = self._bar is not None
        self._end(completed=failure is None)
        if shown:
            self._bars.stop()
        self._watching = False

    def begin(self, activity: str, total: int | None = None, unit: str = "") -> None:
        if not self._watching:
            return
        self._end(completed=True)
        self._activity, self._total, self._unit = one_line(activity).plain, total, unit
        self._done, self._first = 0, None
        self._began = self._told = monotonic()
        if err.is_interactive:
            detail = self._detail(self._began) if total else ""
            self._bar = self._bars.add_task(self._activity, total=total, detail=detail)
            self._bars.start()
        else:
            err.line_of(
                self._activity, f" ({self._amount(total)} {unit})" if total and unit != "bytes" else ""
            )

    def advance(self, amount: int = 1) -> None:
        if not self._activity:
            return
        self._done += amount
        now = monotonic()
        self._first = self._first or (now, self._done)
        if self._bar is not None:
            self._bars.update(self._bar, completed=self._done, detail=self._detail(now))
        elif now - self._told >= LINE_EVERY:
            self._told = now
            err.line_of(f"{self._activity}: {self._detail(now)}")

    def round(self, added: Round) -> None:
        if not (self._watching and self._shows_rounds):
            return
        width = min(err.width, WIDEST)
        if added.stage != self._stage:
            self._stage = added.stage
            err.line_of(f"The {added.stage} loop", style="bold")
        label = f"  round {added.number:<3}"
        for title, items in _gains(added):
            line = Text.assemble((label, "dim"), one_line(title, "cyan"), " ")
            err.line_of(line, _as_many_as_fit(items, width - line.cell_len))
            label = " " * len(label)

    def _detail(self, now: float) -> str:
        unit = "" if self._unit == "bytes" else f" {self._unit}"
        if not self._total:
            return f"{self._amount(self._done)}{unit}"
        detail = f"{self._amount(self._done)} of {self._amount(self._total)}{unit}"
        # Timed from the first advance, since loading a model beforehand says nothing about the pace.
        since, done_then = self._first or (now, 0)
        if now - since >= SETTLING and done_then < self._done < self._total:
            left = (self._total - self._done) * (now - since) / (self._done - done_then)
            detail += f", {_duration(left)} left"
        return detail

    def _amount(self, amount: int) -> str:
        return decimal(amount) if self._unit == "bytes" else f"{amount:,}"

    def _end(self, completed: bool) -> None:
        if self._bar is not None:
            self._bars.remove_task(self._bar)
            if completed and (took := monotonic() - self._began) >= WORTH_A_LINE:
                err.line_of(f"{self._activity} took {_duration(took)}", style="dim")
        self._bar, self._activity = None, ""


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 60 else str(timedelta(seconds=int(seconds))).removeprefix("0:")


def _gains(added: Round) -> list[tuple[str, tuple[str, ...]]]:
    gains = [(name, phrases) for name, phrases in added.phrases.items() if phrases]
    if added.patterns:
        gains.append(("patterns", added.patterns))
    if added.relevant is not None:
        gains.append(("relevant", (counted(added.relevant, "document"),)))
    return gains or [("", ("nothing new",))]


def _as_many_as_fit(items: tuple[str, ...], width: int) -> Text:
    line = one_line(items[0])
    for shown, item in enumerate(items[1:], 1):
        more = f" +{len(items) - shown:,} more"
        if line.cell_len + len(", ") + one_line(item).cell_len + len(more) > width:
            return line.append(more, "dim")
        line.append(", ").append(one_line(item))
    return line
