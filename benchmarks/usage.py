"""The time and memory that a command takes."""

import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import psutil

from benchmarks.product import CommandFailed

SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Usage:
    """Processor time and memory are summed over the command and all that it starts."""

    seconds: float
    processor_seconds: float
    peak_bytes: int  # resident


def measure(command: Sequence[str], environment: Mapping[str, str] | None = None) -> Usage:
    peak, started = 0, time.perf_counter()
    spent: dict[int, float] = {}
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        root = psutil.Process(process.pid)
        while process.returncode is None:
            peak = max(peak, _look(root, spent))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
        if process.returncode:
            output.seek(0)
            raise CommandFailed(command, output.read().decode(errors="replace"))
    return Usage(time.perf_counter() - started, sum(spent.values()), peak)


def quickly(command: Sequence[str], times: int = 7) -> float:
    """The median seconds of a command that is too short to be watched."""

    def once() -> float:
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise CommandFailed(command, done.stderr)
        return time.perf_counter() - started

    return median(once() for _ in range(times))


def _look(root: psutil.Process, spent: dict[int, float]) -> int:
    """Note each process's processor time, and return their memory."""
    total = 0
    with suppress(psutil.NoSuchProcess):  # any of them may end between the listing and the look
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
                spent[process.pid] = sum(process.cpu_times()[:2])
    return total
