"""Where things are in a project's folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bootstrap.errors import BootstrapError
from bootstrap.progress import Watcher

DATABASE = "bootstrap.db"


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / DATABASE

    @property
    def corpora(self) -> Path:
        return self.root / "corpora"

    @property
    def report(self) -> Path:
        return self.root / "reports" / "index.html"

    @property
    def demo_mark(self) -> Path:
        return self.root / ".demo"

    @property
    def cache(self) -> Path:
        """Parses and vectors. Projects on one corpus can share them through BOOTSTRAP_CACHE."""
        return Path(os.environ.get("BOOTSTRAP_CACHE") or self.own_cache).expanduser().resolve()

    @property
    def own_cache(self) -> Path:
        return self.root / ".cache"

    @property
    def outside_cache(self) -> Path | None:
        """Files that are only extracted from leave nothing in the project. Only a shared cache keeps them."""
        return self.cache if os.environ.get("BOOTSTRAP_CACHE") else None

    @contextmanager
    def turn(self, watcher: Watcher) -> Iterator[None]:
        """Learn one command at a time, or an older run could replace a newer one and bring back removed text."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            watcher.begin("Waiting for another command that is learning in this project")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def delete_report(self) -> None:
        """With any draft that a killed command left."""
        for file in self.report.parent.glob(f".{self.report.name}.*"):
            file.unlink()
        self.report.unlink(missing_ok=True)

    def dropped(self) -> list[Path]:
        """What the user has put in corpora/."""
        return sorted(path for path in self.corpora.glob("*") if not path.name.startswith("."))

    def check_free_for_demo(self) -> None:
        """The demo may have a new or empty folder, or one that it made before."""
        root = self.root
        if root.exists() and not self.demo_mark.exists() and (not root.is_dir() or any(root.iterdir())):
            raise BootstrapError(
                f"{root} already holds something else, and was left as it is. "
                "Name a new folder, as in `bootstrap demo attacks`."
            )
