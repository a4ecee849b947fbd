"""`learn`, and the relearning that other commands end with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bootstrap import methods
from bootstrap.findings import Findings
from bootstrap.intake.adding import Added
from bootstrap.operations.adding import add_dropped
from bootstrap.operations.status import Status, status
from bootstrap.operations.workspace import Workspace
from bootstrap.store import Changes, Store
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Learning:
    added: Added  # from corpora/
    findings: Findings
    changes: Changes | None
    status: Status


def learn(here: Workspace, method_names: Sequence[str]) -> Learning:
    chosen, task = methods.choose(method_names), here.task()
    with here.store() as store, here.watching():
        added = add_dropped(here, store)
        findings = relearn(here, store, task, chosen)
        return Learning(added, findings, store.changes(), status(here, task))


def catch_up(here: Workspace) -> None:
    """Learn, unless the stored model is up to date."""
    with here.store() as store, here.watching():
        if store.run() is None or store.stale(here.task()):
            relearn(here, store, here.task())


def relearn(here: Workspace, store: Store, task: Task, chosen: Mapping[str, str] | None = None) -> Findings:
    """With the methods of the latest run, unless others are `chosen`."""
    here.watcher.begin("Starting")
    from bootstrap import pipeline  # late, so that the user sees something while it loads
    from bootstrap.language.cluster import workers_at

    with workers_at(here.scheduler) as workers, here.turn():
        with store.transaction():
            documents, judgments = store.documents(), store.judgments()
            chosen = chosen or stored_methods(store)
        learned = pipeline.learn(documents, task, judgments, chosen, here.folder.cache, here.watcher, workers)
        here.watcher.begin("Saving")
        store.save_run(learned.model, learned.findings, learned.results, task, judgments)
    return learned.findings


def stored_methods(store: Store) -> Mapping[str, str]:
    return methods.choose(run.methods.values() if (run := store.run()) else ())
