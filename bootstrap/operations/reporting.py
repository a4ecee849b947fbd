"""`report`."""

from pathlib import Path

from bootstrap.operations.workspace import Workspace
from bootstrap.report import write_report


def report(here: Workspace) -> Path:
    folder = here.folder
    with here.snapshot() as store:
        write_report(store, store.task() if store.learned else here.task(), folder.report, folder.root.name)
    return folder.report
