"""Show where a project stands: for `status`, and at the end of `learn`."""

from collections.abc import Iterable, Mapping

from bootstrap.cli.consoles import err, out
from bootstrap.cli.quality import show_quality
from bootstrap.cli.receipts import show_added, show_remarks
from bootstrap.cli.text import counted, local_time, plain
from bootstrap.findings import Loop
from bootstrap.methods import AUTO
from bootstrap.project import Learning
from bootstrap.status import Model, Status, Step
from bootstrap.store import Changes

Rows = list[tuple[str, str]]


def show_status(status: Status, command: str) -> None:
    judged = {kind: count for kind, count in status.answers.items() if count}
    rows = [
        ("Documents", f"{status.documents:,}"),
        ("Language", status.language),
        ("Seeds", _counts(status.seeds)),
        ("Events", ", ".join(status.events) or "none"),
        ("Answers", _counts(judged) + (f"; {status.skipped:,} skipped" if status.skipped else "")),
        *((f"Complete {name}", counted(count, "document")) for name, count in status.layers.items() if count),
    ]
    out.line_of(status.project, style="bold")
    out.listing(rows)
    out.print()
    if (model := status.model) is None:
        out.line_of("Nothing has been learned yet.")
    else:
        out.line_of(f"Learned {local_time(model.finished)} from {_size(model)}", style="bold")
        out.listing(_model_rows(model))
        if model.stale:
            out.line_of(f"  Changed since then: the {' and the '.join(model.stale)}.", style="yellow")
    show_quality(status.quality)
    show_steps(status.next, command)


def show_learning(learning: Learning) -> None:
    if learning.added.new:
        show_added(learning.added)
    else:
        show_remarks(learning.added.remarks)
    findings, model = learning.findings, learning.status.model
    if model is None:
        return
    err.print()
    out.line_of(f"Learned from {_size(model)}", style="bold")
    out.listing([*_model_rows(model), *_change_rows(learning.changes)])
    _section("Why each loop stopped", [(loop.stage, _stop(loop)) for loop in findings.loops])
    _section("Seeds to look at", [("•", problem.message) for problem in findings.seed_problems])
    _section("What would help", [("•", sentence) for sentence in findings.advice])


def show_steps(steps: Iterable[Step], command: str) -> None:
    steps = list(steps)
    width = max(len(step.command) for step in steps)
    longest = max(len(step.purpose) for step in steps if step.command)
    beside = len(f"  {command}   # ") + width + longest <= out.width
    out.print()
    out.line_of("Next", style="bold")
    for step in steps:
        if not step.command:
            out.line_of(f"  {step.purpose}")
        elif beside:
            out.line_of(
                plain(f"  {command} {step.command:{width}}", "cyan"), plain(f"  # {step.purpose}", "dim")
            )
        else:
            out.line_of(plain(f"  # {step.purpose}\n", "dim"), plain(f"  {command} {step.command}", "cyan"))


def _section(title: str, rows: Rows) -> None:
    if rows:
        out.print()
        out.line_of(title, style="bold")
        out.listing(rows)


def _stop(loop: Loop) -> str:
    return f"after {counted(len(loop.rounds), 'round')}: {loop.stopped}" if loop.rounds else loop.stopped


def _model_rows(model: Model) -> Rows:
    rows = [
        ("Phrases", _counts(model.lexicon)),
        ("Patterns", f"{model.patterns:,}"),
        ("Relevant", f"{model.relevant:,} of {counted(model.documents, 'document')}"),
        ("Templates", _counts(model.templates)),
    ]
    chosen = [f"{name} ({stage})" for stage, name in model.methods.items() if name != AUTO]
    return [*rows, ("Methods", ", ".join(chosen))] if chosen else rows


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


def _size(model: Model) -> str:
    return f"{counted(model.documents, 'document')} ({counted(model.words, 'word')})"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items()) or "none"
