"""Drive one project through the `bootstrap` command, as a user's script would."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.data import Record


class CommandFailed(Exception):
    def __init__(self, command: Sequence[str], errors: str) -> None:
        super().__init__(f"`{' '.join(command)}` failed:\n{errors[-2000:]}")


@dataclass(frozen=True)
class Project:
    folder: Path
    cache: Path

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "BOOTSTRAP_CACHE": str(self.cache)}

    def command(self, *arguments: str | Path) -> list[str]:
        return [sys.executable, "-m", "bootstrap", "-C", str(self.folder), *map(str, arguments)]

    def run(self, *arguments: str | Path) -> str:
        command = self.command(*arguments)
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise CommandFailed(command, done.stderr)
        return done.stdout

    def copy(self, folder: Path) -> "Project":
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return replace(self, folder=folder)

    def review(
        self, answer: Callable[[Record], str], limit: int, *options: str, stop_after: int = 0
    ) -> list[float]:
        """Answer questions until the limit. Returns the seconds from each answer to the next question."""
        command = self.command("review", "--json", "--limit", str(limit), *options)
        waits, answered = [], None
        with (
            tempfile.TemporaryFile() as errors,  # a pipe that nobody reads could fill and block the review
            subprocess.Popen(
                command,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            ) as review,
        ):
            assert review.stdin and review.stdout
            for line in review.stdout:
                if answered:
                    waits.append(time.perf_counter() - answered)
                if stop_after and len(waits) >= stop_after:
                    review.kill()
                    return waits
                reply = answer(json.loads(line))
                answered = time.perf_counter()
                print(reply, file=review.stdin, flush=True)
            if review.wait():
                errors.seek(0)
                raise CommandFailed(command, errors.read().decode(errors="replace"))
        return waits
