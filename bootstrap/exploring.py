"""Discovery on a project's documents: when to run it, when the stored findings will do, and their export."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from bootstrap.discovered import Discovered, Term
from bootstrap.errors import BootstrapError
from bootstrap.export import Exported
from bootstrap.export.knowledge import write_lines
from bootstrap.folder import Folder
from bootstrap.methods import AUTO, METHODS
from bootstrap.progress import Watcher
from bootstrap.store import Store
from bootstrap.task.spec import Task

if TYPE_CHECKING:
    from bootstrap.pipeline.discovering import Discoverer

STAGE = "terms"
COLUMNS = ("term", "score", "group", "mentions")


def discover(
    store: Store,
    task: Task,
    folder: Folder,
    watcher: Watcher,
    query: str | None,
    method: str | None,
    reuse: bool,
) -> Discovered:
    names = [one.name for one in METHODS if one.stage == STAGE]
    if method not in (None, *names):
        raise BootstrapError(f"{method!r} is not a method for terms. Choose from: {', '.join(names)}.")
    stored = store.discovered() if reuse else None
    listed = stored and (stored.classes or stored.events)
    if stored and listed and query in (None, stored.query) and method in (None, stored.method):
        if stored.documents == len(store.ids()):
            return stored
        note = "Documents have been added since this was found. Run `bootstrap discover` to take them in."
        return replace(stored, notes=(*stored.notes, note))
    with folder.turn(watcher):  # or `remove` could run meanwhile, and this would bring its text back
        found = _discoverer(store, task, folder, watcher).discover(method or AUTO, query)
        found = replace(found, run=run.number if (run := store.run()) else 0)
        store.save_discovered(found)
    return found


def terms(store: Store, task: Task, folder: Folder, watcher: Watcher) -> Sequence[Term]:
    """The terms of today's documents, by the method of the later of `discover` and `learn`."""
    with store.transaction():
        stored, run, documents = store.discovered(), store.run(), len(store.ids())
    method = run.methods.get(STAGE, AUTO) if run else AUTO
    if stored and (run is None or run.number == stored.run):
        method = stored.method
    if stored and (stored.method, stored.documents) == (method, documents):
        return stored.terms
    with folder.turn(watcher):
        discoverer = _discoverer(store, task, folder, watcher)
        return discoverer.discover(method, stored.query if stored else None, only_terms=True).terms


def export_terms(found: Sequence[Term], output: Path | TextIO) -> Exported:
    """A line for each variant. `group` is the commonest of them, and `mentions` counts them all."""
    lines = (
        dict(zip(COLUMNS, (variant, term.score, term.variants[0], term.mentions), strict=True))
        for term in found
        for variant in term.variants
    )
    return Exported(write_lines(lines, COLUMNS, output))


def _discoverer(store: Store, task: Task, folder: Folder, watcher: Watcher) -> Discoverer:
    from bootstrap.pipeline.discovering import Discoverer  # late, since every command imports this module

    with store.transaction():
        return Discoverer(store.documents(), task, store.judgments(), folder.cache, watcher)
