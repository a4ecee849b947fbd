"""Show where a project stands, and what to do next."""

from collections.abc import Iterable, Mapping

from bootstrap.cli.consoles import out
from bootstrap.cli.screens.quality import show_quality
from bootstrap.cli.text import local_time, plain
from bootstrap.methods import AUTO
from bootstrap.operations.status import Model, Status, Step
from bootstrap.phrasing import counted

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
        out.line_of(f"Learned {local_time(model.finished)} from {size_of(model)}", style="bold")
        out.listing(model_rows(model))
        if model.stale:
            out.line_of(f"  Changed since then: the {' and the '.join(model.stale)}.", style="yellow")
    show_quality(status.quality)
    show_steps(status.next, command)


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


def model_rows(model: Model) -> Rows:
    rows = [
        ("Phrases", _counts(model.lexicon)),
        ("Patterns", f"{model.patterns:,}"),
        ("Relevant", f"{model.relevant:,} of {counted(model.documents, 'document')}"),
        ("Templates", _counts(model.templates)),
    ]
    chosen = [f"{name} ({stage})" for stage, name in model.methods.items() if name != AUTO]
    return [*rows, ("Methods", ", ".join(chosen))] if chosen else rows


def size_of(model: Model) -> str:
    return f"{counted(model.documents, 'document')} ({counted(model.words, 'word')})"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items()) or "none"
