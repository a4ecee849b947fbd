"""Learning in the background, in a process of its own so that the page never waits for Python's lock."""

from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from threading import Condition, Thread
from time import monotonic
from typing import TYPE_CHECKING

from bootstrap.errors import BootstrapError

if TYPE_CHECKING:
    from joblib.externals.loky import ProcessPoolExecutor


class Relearner:
    """Runs `learn` when asked. Requests that come during a run make one more."""

    def __init__(self, learn: Callable[[], None]) -> None:
        self.busy = False
        self.failure: str | None = None  # of the latest run
        self._learn = learn
        self._changed = Condition()
        self._due: float | None = None
        self._closed = False
        self._worker: ProcessPoolExecutor | None = None
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def ask(self, delay: float = 0.0) -> None:
        with self._changed:
            self._due = min(monotonic() + delay, self._due or float("inf"))
            self._changed.notify()

    def close(self) -> None:
        """Abandon any run. It stores all or nothing, and its parses stay in the cache."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._worker:
            self._worker.shutdown(kill_workers=True)
        self._thread.join()

    def _serve(self) -> None:
        while self._await_turn():
            try:
                self._run()
                self.failure = None
            except BrokenProcessPool:
                self._worker = None
                self.failure = "The process that learns was killed, perhaps for lack of memory."
            except BootstrapError as error:
                self.failure = str(error)
            except Exception as error:  # the user can go on marking, and the page says what happened
                self.failure = f"{type(error).__name__}: {error}"

    def _await_turn(self) -> bool:
        with self._changed:
            while not self._closed and (self._due is None or self._due > monotonic()):
                self.busy = False
                self._changed.wait(self._due and self._due - monotonic())
            self._due, self.busy = None, not self._closed
            return self.busy

    def _run(self) -> None:
        from bootstrap.language.workers import lone_worker  # late, so that the address is printed sooner

        with self._changed:
            if self._closed:
                return
            self._worker = self._worker or lone_worker()
            running = self._worker.submit(self._learn)
        running.result()
