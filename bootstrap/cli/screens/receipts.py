"""Say what went in and what came out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bootstrap.cli.consoles import alarm, err, out
from bootstrap.cli.text import plain
from bootstrap.phrasing import counted

if TYPE_CHECKING:
    from bootstrap.export.extraction import Written
    from bootstrap.intake.adding import Added
    from bootstrap.intake.inputs import Remarks
    from bootstrap.intake.labelling import Imported
    from bootstrap.operations.removing import Removed


def show_remarks(remarks: Remarks) -> None:
    for note in remarks.notes:
        err.note(f"{note.place}: {note.message}")
    for problem in remarks.problems:
        alarm.line_of(plain("Skipped ", "yellow"), f"{problem.place}: {problem.reason}")


def show_added(added: Added) -> None:
    show_remarks(added.remarks)
    for placed in added.renamed:
        err.note(f"another text has the id {placed.given!r}, so this one is {placed.id!r}.")
    known = f"; {added.known:,} already there" if added.known else ""
    out.line_of(
        f"Added {counted(added.new, 'document')}{known}{_skipped(added.remarks)}. "
        f"The project has {added.total:,}."
    )


def show_removed(removed: Removed) -> None:
    if removed.copies:
        alarm.note(f"the same text is still stored as {', '.join(removed.copies)}.")
    err.line_of("The files that you added, those in corpora/ too, and earlier outputs are left as they are.")
    judgments = f" and {counted(removed.judgments, 'judgment')}" if removed.judgments else ""
    relearned = ", and its model was learned again" if removed.relearned else ""
    out.line_of(
        f"Removed {counted(len(removed.ids), 'document')}{judgments}. The project has {removed.total:,}{relearned}."
    )


def show_imported(imported: Imported) -> None:
    show_remarks(imported.remarks)
    unchanged = f"; {imported.unchanged:,} already in force" if imported.unchanged else ""
    added = f" Added {counted(imported.documents, 'document')}." if imported.documents else ""
    out.line_of(
        f"Recorded {counted(imported.recorded, 'judgment')}{unchanged}{_skipped(imported.remarks)}.{added}"
    )


def show_written(written: Written, remarks: Remarks, only: str | None, place: str) -> None:
    show_remarks(remarks)
    for note in written.notes:
        err.note(note)
    if written.incidents is not None:
        incidents, templates = counted(written.incidents, "incident"), counted(written.templates, "template")
        err.line_of(f"Wrote {incidents} to {place}, from {templates}.")
        return
    layers = {
        "relevance": f"{written.relevant:,} relevant",
        "spans": counted(written.spans, "span"),
        "templates": counted(written.templates, "template"),
    }
    held = layers[only] if only else ", ".join(layers.values())
    err.line_of(f"Wrote {counted(written.documents, 'document')} to {place} ({held}){_skipped(remarks)}.")


def _skipped(remarks: Remarks) -> str:
    count = len(remarks.problems)
    return f"; skipped {count:,} {'file or line' if count == 1 else 'files or lines'}" if count else ""
