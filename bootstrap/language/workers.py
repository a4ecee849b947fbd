"""Where jobs run: in this process, or in workers that end with it and import nothing from the project."""

import ctypes
import os
import platform
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, islice
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from bootstrap.errors import BootstrapError

Job = TypeVar("Job")
Done = TypeVar("Done")
Pending = TypeVar("Pending")

MOST_WORKERS = 6  # each holds its own copy of the models
FEWEST_JOBS = 4  # with fewer, starting processes takes longer than it saves
AHEAD = 4  # jobs in hand for each worker, which bounds the memory that a stream needs
IDLE = 300  # seconds after which a worker ends by itself
# Workers start as `python -m`, which would run a joblib.py that came in somebody else's project.
SAFE_IMPORTS = {"PYTHONSAFEPATH": "1"}
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class Workers:
    """This process alone."""

    see_our_files = True

    def map(self, work: Callable[..., Done], jobs: Iterable[Job], *shared: bytes) -> Iterator[Done]:
        """`work(*shared, job)` for each job, in order. Jobs are read only a little ahead of the results."""
        return (work(*shared, job) for job in jobs)


class Cores(Workers):
    """A process for each core of this machine."""

    def map(self, work: Callable[..., Done], jobs: Iterable[Job], *shared: bytes) -> Iterator[Done]:
        jobs, size = iter(jobs), min(cpu_count(), MOST_WORKERS)
        first = list(islice(jobs, FEWEST_JOBS))
        if len(first) < FEWEST_JOBS or size == 1:
            yield from super().map(work, chain(first, jobs), *shared)
            return

        def submit(job: Job) -> Future[Done]:
            with _safe_imports():
                return _pool(size).submit(work, *shared, job)

        try:
            yield from in_order(submit, Future.result, chain(first, jobs), size)
        except BaseException as error:
            dismiss_workers()
            if isinstance(error, BrokenProcessPool):
                raise BootstrapError(
                    "A worker process was killed, perhaps for lack of memory. Run the command again: it "
                    "resumes. LOKY_MAX_CPU_COUNT=1 makes it use one process."
                ) from error
            raise


ALONE, CORES = Workers(), Cores()
_pools: list[tuple[ProcessPoolExecutor, Connection]] = []  # each with the end of its lifeline


def in_order(
    submit: Callable[[Job], Pending], wait: Callable[[Pending], Any], jobs: Iterable[Job], workers: int
) -> Iterator[Any]:
    pending: deque[Pending] = deque()
    for job in jobs:
        pending.append(submit(job))
        if len(pending) >= AHEAD * workers:
            yield wait(pending.popleft())
    while pending:
        yield wait(pending.popleft())


def lone_worker() -> ProcessPoolExecutor:
    """One process, for work in the background."""
    with _safe_imports():
        worker = ProcessPoolExecutor(1, initializer=_follow, initargs=_lifeline()[:1])
        worker.submit(int)  # its first job starts it
    return worker


def dismiss_workers() -> None:
    """Idle workers wait for more, each holding its models. This gives their memory back."""
    while _pools:
        pool, lifeline = _pools.pop()
        lifeline.close()  # the pool's own `kill_workers` prints a traceback if jobs are waiting
        pool.shutdown()


def give_back_memory() -> None:
    """The GNU allocator keeps what was freed until it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _pool(size: int) -> ProcessPoolExecutor:
    if not _pools:
        theirs, ours = Pipe(duplex=False)
        pool = ProcessPoolExecutor(
            size, timeout=IDLE, initializer=_follow, initargs=(theirs,), env=SAFE_IMPORTS | ONE_THREAD
        )
        _pools.append((pool, ours))
    return _pools[0][0]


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
    """For the pool's own helper processes too, which its `env` does not reach."""
    before = {name: os.environ[name] for name in SAFE_IMPORTS if name in os.environ}
    os.environ.update(SAFE_IMPORTS)
    try:
        yield
    finally:
        for name in SAFE_IMPORTS:
            os.environ.pop(name, None)
        os.environ.update(before)
