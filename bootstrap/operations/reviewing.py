"""`review` and `annotate`. When either ends, the stored model reflects every judgment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from bootstrap.operations.adding import add_dropped, need_documents
from bootstrap.operations.learning import catch_up, relearn, stored_methods
from bootstrap.operations.workspace import Workspace
from bootstrap.review.agenda import Agenda, PastAnswer, past_answers
from bootstrap.review.session import Session

if TYPE_CHECKING:
    from bootstrap.workbench.app import Workbench


@contextmanager
def review(here: Workspace, agenda: Agenda) -> Iterator[Session]:
    task = here.task()
    with here.store() as store:
        need_documents(here, store)
        chosen = stored_methods(store)
        with here.watching():
            if agenda.needs_run(store, task):
                relearn(here, store, task, chosen)
            session = agenda.session(store, task, chosen, here.folder.cache, here.watcher)
        yield session
        # Asking the store, not the session, also takes in the answers of a review that was killed.
        if store.run() is None or "judgments" in store.stale(task):
            with here.watching():
                relearn(here, store, task, chosen)
            agenda.note_relearning(store)


def answers(here: Workspace, kinds: Sequence[str]) -> list[PastAnswer]:
    with here.store() as store:
        return past_answers(store, kinds)


@contextmanager
def annotate(here: Workspace, port: int, who: str | None) -> Iterator[Workbench]:
    from bootstrap.workbench.app import open_workbench  # late, since a review needs no web server

    with here.store() as store, here.watching():
        add_dropped(here, store)
    with open_workbench(here.folder, partial(catch_up, Workspace(here.folder)), port, who) as workbench:
        yield workbench
    if workbench.changes:
        catch_up(here)
