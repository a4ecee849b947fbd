"""Worker processes that end with the command, and import nothing from the folder that they start in."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Thread
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor

from bootstrap.errors import BootstrapError

Job = TypeVar("Job")
Done = TypeVar("Done")

MOST_WORKERS = 6  # each holds its own copy of the models


def on_all_cores(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """The result of each job, in order, as soon as it is ready."""
    workers = Parallel(
        min(cpu_count(), MOST_WORKERS), return_as="generator", initializer=_follow, initargs=_lifeline()[:1]
    )
    try:
        with _safe_imports():
            yield from workers(map(delayed(work), jobs))
    except BrokenProcessPool as error:
        raise BootstrapError(
            "A worker process was killed, perhaps for lack of memory. Run the command again: it resumes. "
            "LOKY_MAX_CPU_COUNT=1 makes it use one process."
        ) from error


def lone_worker() -> ProcessPoolExecutor:
    """One process, for work in the background."""
    with _safe_imports():
        worker = ProcessPoolExecutor(1, initializer=_follow, initargs=_lifeline()[:1])
        worker.submit(int)  # its first job starts it
    return worker


def dismiss_workers() -> None:
    """Idle workers wait for more, each holding its models. This gives their memory back."""
    if _lifeline.cache_info().currsize:  # otherwise there are none, and asking for them starts processes
        with _safe_imports():
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """Only this process holds the writing end, so the pipe closes however the process ends."""
    return Pipe(duplex=False)


def _follow(lifeline: Connection) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers it
    Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _safe_imports() -> Iterator[None]:
    """Workers start as `python -m`, which would run a joblib.py that came in somebody else's project."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            os.environ.pop("PYTHONSAFEPATH", None)
        else:
            os.environ["PYTHONSAFEPATH"] = before
