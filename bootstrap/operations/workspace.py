"""What every operation is given."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from bootstrap.disk.folder import Folder
from bootstrap.progress import SILENT, Watcher
from bootstrap.store import Store
from bootstrap.store.snapshot import Snapshot, snapshot
from bootstrap.task.config import load_task
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Workspace:
    folder: Folder
    watcher: Watcher = SILENT
    scheduler: str | None = None  # the address of a Dask cluster

    def task(self) -> Task:
        return load_task(self.folder.root)

    def store(self) -> Store:
        return Store(self.folder.database)

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        return snapshot(self.folder.database)

    def watching(self) -> AbstractContextManager[object]:
        """For a long piece of work."""
        return self.watcher if isinstance(self.watcher, AbstractContextManager) else nullcontext()

    def turn(self) -> AbstractContextManager[None]:
        return self.folder.turn(self.watcher)
