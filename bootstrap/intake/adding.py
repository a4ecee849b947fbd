"""Store documents: those that are given, and those that were dropped in corpora/."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from bootstrap.corpus.readers import Fields, Problem, Record, read
from bootstrap.corpus.sources import Source, find
from bootstrap.errors import BootstrapError
from bootstrap.intake.inputs import Inputs, Remarks
from bootstrap.progress import Watcher
from bootstrap.store import Placed, Store


@dataclass(frozen=True)
class Added:
    new: int
    known: int  # stored before, with the same id and text
    renamed: tuple[Placed, ...]  # new, and given another id because theirs was taken
    total: int  # documents in the project
    remarks: Remarks


def add(store: Store, inputs: Inputs, corpora: Path, fields: Fields, watcher: Watcher) -> Added:
    remarks = Remarks()
    records = []
    if inputs.paths:
        watcher.begin("Reading", unit="documents")
    for record in inputs.records(fields, remarks):
        records.append(record)
        watcher.advance()
    # A file is remembered once read, so that a later `learn` cannot read it again by other columns.
    digests = {}
    for path, name, digest in _unread(store, corpora, remarks):
        if any(path.resolve().is_relative_to(given.resolve()) for given in inputs.paths):
            digests[name] = digest
        elif found := _dropped(path, Fields() if inputs.paths else fields, remarks):
            digests[name] = digest
            records += found
    placed = []
    if records:
        with store.transaction(write=True):
            placed = store.add(record.document for record in records)
            store.note_files(digests)
    new = [at for at in placed if at.new]
    renamed = tuple(at for at in new if at.id != at.given)
    return Added(len(new), len(placed) - len(new), renamed, store.count(), remarks)


def _unread(store: Store, corpora: Path, remarks: Remarks) -> Iterator[tuple[Path, str, str]]:
    """The path, name and digest of each file that is new or has changed."""
    known = store.files()
    # The project may be somebody else's, with links that would draw in this user's private files.
    for source in find([corpora] if corpora.is_dir() else [], within=corpora):
        if isinstance(source, Problem):
            remarks.problems.append(source)
            continue
        try:
            with source.path.open("rb") as stream:
                digest = file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            remarks.problems.append(source.unreadable(error))
            continue
        name = Source(source.path.relative_to(corpora)).place
        if known.get(name) != digest:
            yield source.path, name, digest


def _dropped(path: Path, fields: Fields, remarks: Remarks) -> list[Record]:
    try:
        return list(remarks.sift(read([path], fields)))
    except BootstrapError as error:
        remarks.problems.append(Problem(Source(path).place, str(error)))
        return []
