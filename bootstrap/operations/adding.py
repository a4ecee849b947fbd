"""`add` and `label`, and the documents that other commands take in from corpora/."""

from collections.abc import Sequence
from pathlib import Path

from bootstrap.corpus.records import DETECT, Fields
from bootstrap.errors import BootstrapError
from bootstrap.intake import adding, labelling
from bootstrap.intake.adding import Added
from bootstrap.intake.inputs import Input, Inputs, Remarks
from bootstrap.intake.labelling import Imported
from bootstrap.operations.workspace import Workspace
from bootstrap.store import Store


def add(here: Workspace, inputs: Sequence[Input], fields: Fields) -> Added:
    folder = here.folder
    if not inputs and not folder.dropped():
        raise BootstrapError(f"Nothing to add. Name files or folders, or put some in {folder.corpora}.")
    with here.store() as store, here.watching():
        return adding.add(store, Inputs.of(inputs, folder.root), folder.corpora, fields, here.watcher)


def label(
    here: Workspace, file: str | Path | None, relevant: Input, irrelevant: Input, fields: Fields
) -> Imported:
    yes, no = (Inputs.of([given], here.folder.root) for given in (relevant, irrelevant))
    if not (file or yes or no):
        raise BootstrapError("Nothing to label. Name a file of labels, or use --relevant or --irrelevant.")
    with here.store() as store:
        return labelling.label(store, here.task, Path(file).expanduser() if file else None, yes, no, fields)


def add_dropped(here: Workspace, store: Store) -> Added:
    """For a command that cannot go on without documents."""
    added = adding.add(store, Inputs((), ()), here.folder.corpora, DETECT, here.watcher)
    need_documents(here, store, added.remarks)
    return added


def need_documents(here: Workspace, store: Store, remarks: Remarks | None = None) -> None:
    if not store.count():
        raise BootstrapError(
            f"{here.folder.root} has no documents to learn from. "
            f"Store some with `bootstrap add PATH`.{remarks.reasons() if remarks else ''}"
        )
