"""Sum up a run, at the end of `learn`."""

from bootstrap.cli.consoles import err, out
from bootstrap.cli.screens.receipts import show_added, show_remarks
from bootstrap.cli.screens.standing import Rows, model_rows, size_of
from bootstrap.findings import Loop
from bootstrap.operations.learning import Learning
from bootstrap.phrasing import counted
from bootstrap.store import Changes


def show_learning(learning: Learning) -> None:
    if learning.added.new:
        show_added(learning.added)
    else:
        show_remarks(learning.added.remarks)
    findings, model = learning.findings, learning.status.model
    if model is None:
        return
    err.print()
    out.line_of(f"Learned from {size_of(model)}", style="bold")
    out.listing([*model_rows(model), *_change_rows(learning.changes)])
    _section("Why each loop stopped", [(loop.stage, _stop(loop)) for loop in findings.loops])
    _section("Seeds to look at", [("•", problem.message) for problem in findings.seed_problems])
    _section("What would help", [("•", sentence) for sentence in findings.advice])


def _section(title: str, rows: Rows) -> None:
    if rows:
        out.print()
        out.line_of(title, style="bold")
        out.listing(rows)


def _stop(loop: Loop) -> str:
    return f"after {counted(len(loop.rounds), 'round')}: {loop.stopped}" if loop.rounds else loop.stopped


def _change_rows(changes: Changes | None) -> Rows:
    if changes is None:
        return []
    kinds = {
        "phrases": changes.phrases,
        "patterns": changes.patterns,
        "relevant": changes.relevant,
        "templates": changes.templates,
    }
    moved = [f"{name} +{len(d.gained):,} -{len(d.lost):,}" for name, d in kinds.items() if d.gained or d.lost]
    return [("Since last run", ", ".join(moved) or "no change")]
