"""What `-C DIR` means for a command's paths, and for the commands that it suggests."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bootstrap.errors import BootstrapError
from bootstrap.progress import SILENT

if TYPE_CHECKING:
    from bootstrap.project import Project


@dataclass(frozen=True)
class Invocation:
    started_in: Path

    @classmethod
    def enter(cls, directory: Path | None) -> Invocation:
        """Change to the directory, as git does."""
        invocation = cls(Path.cwd())
        if directory:
            if not directory.expanduser().is_dir():
                raise BootstrapError(
                    f"There is no folder {directory}. Check the path, or make one with `bootstrap init`."
                )
            os.chdir(directory.expanduser())
        return invocation

    def project(self, rounds: bool = False, quiet: bool = False, scheduler: str | None = None) -> Project:
        """`quiet` is for results streamed to the terminal."""
        from bootstrap.cli.progress import TerminalWatcher
        from bootstrap.project import Project

        return Project(".", SILENT if quiet else TerminalWatcher(rounds), scheduler)

    def input(self, path: Path) -> Path:
        """The shell completes names from where it stands, so look there for what DIR does not have."""
        beside = self.started_in / path
        return beside if str(path) != "-" and not path.exists() and beside.exists() else path

    def inputs(self, paths: Iterable[Path] | None) -> list[Path]:
        return [self.input(path) for path in paths or ()]

    def shown(self, path: str | Path) -> str:
        """A path as the user would type it."""
        whole = Path(path).resolve()
        return str(whole.relative_to(self.started_in) if whole.is_relative_to(self.started_in) else whole)

    def command(self, project: str | Path) -> str:
        """How the user would begin a command on that project."""
        folder = self.shown(project)
        quoted = subprocess.list2cmdline([folder]) if os.name == "nt" else shlex.quote(folder)
        return "bootstrap" if folder == "." else f"bootstrap -C {quoted}"
