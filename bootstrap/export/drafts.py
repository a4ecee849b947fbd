"""A hidden folder beside an output, to write it in. One that a killed command left is removed by the next."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

PREFIX = ".bootstrap-draft-"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Its owner holds a lock, which the system frees however the owner ends."""
    from filelock import FileLock

    for other in parent.glob(f"{PREFIX}*"):
        if not other.is_symlink():
            with suppress(OSError):  # it is in use, or another user's
                if (other / "work").exists():  # otherwise its owner may be about to lock it
                    with FileLock(other / "lock", blocking=False):
                        shutil.rmtree(other / "work")
                    shutil.rmtree(other)
    with (
        TemporaryDirectory(prefix=PREFIX, dir=parent, ignore_cleanup_errors=True) as name,
        FileLock(Path(name, "lock")),
    ):
        work = Path(name, "work")
        work.mkdir()
        yield work
