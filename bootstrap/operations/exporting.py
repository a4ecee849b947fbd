"""`export`."""

from pathlib import Path

from bootstrap import operations
from bootstrap.export import choice
from bootstrap.export.choice import Exported
from bootstrap.export.files import Output, check_project_output
from bootstrap.export.knowledge import write_terms
from bootstrap.operations.workspace import Workspace


def export(here: Workspace, what: str, output: Output, judged: bool) -> Exported:
    target = check_project_output(here.folder, output) if isinstance(output, str | Path) else output
    if what == "terms" and not judged:
        return Exported(write_terms(operations.exploring.terms(here), target))
    with here.snapshot() as store:
        return choice.export(store, here.task, what, target, judged)
