"""`discover`: when to run it, and when the stored findings will do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bootstrap.discovered import Discovered, Term
from bootstrap.errors import BootstrapError
from bootstrap.methods import AUTO, METHODS
from bootstrap.operations.adding import add_dropped, need_documents
from bootstrap.operations.workspace import Workspace
from bootstrap.store import Store
from bootstrap.task.spec import Task

if TYPE_CHECKING:
    from bootstrap.pipeline.discovering import Discoverer

STAGE = "terms"


def discover(here: Workspace, query: str | None, method: str | None, reuse: bool) -> Discovered:
    with here.store() as store, here.watching():
        add_dropped(here, store)
        task, names = here.task(), [one.name for one in METHODS if one.stage == STAGE]
        if method not in (None, *names):
            raise BootstrapError(f"{method!r} is not a method for terms. Choose from: {', '.join(names)}.")
        if reuse and (stored := _reusable(store, query, method)):
            return stored
        with here.turn():  # or `remove` could run meanwhile, and this would bring its text back
            found = _discoverer(here, store, task).discover(method or AUTO, query)
            found = replace(found, run=run.number if (run := store.run()) else 0)
            store.save_discovered(found)
        return found


def terms(here: Workspace) -> Sequence[Term]:
    """The terms of today's documents, by the method of the later of `discover` and `learn`."""
    with here.store() as store, here.watching():
        need_documents(here, store)
        task = here.task()
        with store.transaction():
            stored, run, documents = store.discovered(), store.run(), store.count()
        method = run.methods.get(STAGE, AUTO) if run else AUTO
        if stored and (run is None or run.number == stored.run):
            method = stored.method
        if stored and (stored.method, stored.documents) == (method, documents):
            return stored.terms
        with here.turn():
            query = stored.query if stored else None
            return _discoverer(here, store, task).discover(method, query, only_terms=True).terms


def _reusable(store: Store, query: str | None, method: str | None) -> Discovered | None:
    stored = store.discovered()
    if not (stored and (stored.classes or stored.events)):
        return None
    if query not in (None, stored.query) or method not in (None, stored.method):
        return None
    if stored.documents == store.count():
        return stored
    note = "Documents have been added since this was found. Run `bootstrap discover` to take them in."
    return replace(stored, notes=(*stored.notes, note))


def _discoverer(here: Workspace, store: Store, task: Task) -> Discoverer:
    from bootstrap.pipeline.discovering import Discoverer  # late, since stored findings need no parser

    with store.transaction():
        return Discoverer(store.documents(), task, store.judgments(), here.folder.cache, here.watcher)
