"""Run jobs on a Dask cluster, whose workers need share no folder with this machine."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING, Any

from bootstrap.errors import BootstrapError
from bootstrap.language.workers import CORES, Done, Job, Workers, in_order

if TYPE_CHECKING:
    from distributed import Client, Future

PATIENCE = 5  # seconds, to reach the scheduler and to find a worker
DESERTED = 60  # seconds without a result, after which the cluster must still have a worker
# What a result, or the pickle of a job, depends on.
PACKAGES = ("python", "distributed", "bootstrap-ie", "spacy", "onnxruntime", "numpy")

_turn = Lock()


class Cluster(Workers):
    see_our_files = False

    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address

    def map(self, work: Callable[..., Done], jobs: Iterable[Job], *shared: bytes) -> Iterator[Done]:
        """Dask runs a job again if its worker is lost."""
        from distributed import KilledWorker

        client = self._client
        try:
            # Every worker gets a copy, so that none is the only one to have it.
            sent = [client.scatter(data, broadcast=True, hash=False) for data in shared]

            def submit(job: Job) -> Future:
                return client.submit(_alone, work, _Opaque(job), *sent, pure=False)

            yield from in_order(submit, self._wait, jobs, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise self._failure("lost several workers to one job, perhaps for lack of memory") from error
        except (CancelledError, ConnectionError) as error:
            raise self._failure("dropped the work, or can no longer be reached") from error

    def _wait(self, future: Future) -> Any:
        while True:
            try:
                return future.result(DESERTED)
            except TimeoutError:
                if not self._client.nthreads():
                    raise self._failure("has no workers left") from None

    def _failure(self, what: str) -> BootstrapError:
        return BootstrapError(
            f"The cluster at {self._address} {what}. Nothing is lost: mend it, and try again."
        )


@contextmanager
def workers_at(address: str | None) -> Iterator[Workers]:
    """The cluster whose scheduler has this address or, with none, this machine's cores."""
    if address is None:
        yield CORES
        return
    with _connect(address) as client:
        _check(client, address)
        yield Cluster(client, address)


class _Opaque:
    """Dask looks inside lists and dataclasses for its own keys, and would take a text for one."""

    def __init__(self, job: object) -> None:
        self.job = job


def _alone(work: Callable[..., Done], wrapped: _Opaque, *shared: bytes) -> Done:
    with _turn:  # a worker may have several threads, and has one parser
        return work(*shared, wrapped.job)


def _connect(address: str) -> Client:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError as error:
        raise BootstrapError(
            'A cluster needs Dask. Install it with: pip install "bootstrap-ie[cluster]"'
        ) from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it prints, and the library must not
    if not address.strip():  # Dask would start a cluster of its own
        raise BootstrapError("The scheduler's address is empty. Give one such as tls://host:8786.")
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:  # the last is for TLS without certificates
        raise BootstrapError(
            f"No Dask scheduler could be reached at {address} ({error}). Check the address, the port and, "
            "for tls://, the certificates."
        ) from error


def _check(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError as error:
        raise BootstrapError(
            f"The cluster at {address} has no workers. Start some with `dask worker {address}`."
        ) from error
    found: Any = client.get_versions(packages=[name for name in PACKAGES if name != "python"])
    ours = _versions(found["client"])
    for name, described in {"the scheduler": found["scheduler"], **found["workers"]}.items():
        theirs = _versions(described)
        if different := [f"{p} {theirs[p]} (here {ours[p]})" for p in PACKAGES if theirs[p] != ours[p]]:
            raise BootstrapError(
                f"In the cluster at {address}, {name} has {', '.join(different)}. "
                "Install the same versions everywhere."
            )


def _versions(described: dict[str, Any]) -> dict[str, str]:
    versions = {name: described["packages"].get(name) or "missing" for name in PACKAGES}
    return versions | {"python": ".".join(versions["python"].split(".")[:2])}
