"""Output files: each is whole or absent, and none replaces something that the user needs."""

import gzip
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from bootstrap.disk.folder import DATABASE, Folder
from bootstrap.errors import BootstrapError
from bootstrap.export.drafts import draft_folder

Output = str | Path | TextIO  # a stream gets JSON Lines
JSON_LINES = (".jsonl", ".jsonl.gz")

# JSON allows these in a string, but many readers split lines at them and terminals obey them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def format_of(path: Path, formats: Collection[str]) -> str:
    for suffix in formats:
        if path.name.lower().endswith(suffix):
            return suffix
    raise BootstrapError(
        f"Cannot tell what format to write {path} in. End its name with: {', '.join(formats)}."
    )


def check_output(output: str | Path, inputs: Iterable[Path]) -> Path:
    """Return the output's path, unless writing there would destroy a project or one of the `inputs`."""
    path = Path(output).expanduser()
    target = path.resolve()
    if DATABASE in (target.name.lower(), path.name.lower()):
        raise BootstrapError(f"{DATABASE} is the name of a project's own database. Give the output another.")
    if target.is_dir() and any(target.iterdir()):
        raise BootstrapError(f"{path} is a folder with files in it. Name something new to write.")
    for source in inputs:
        if target.exists() and target.is_relative_to(source.resolve()):
            raise BootstrapError(f"{path} is one of the inputs, and would be lost. Write to another file.")
    return path


def check_project_output(project: Folder, output: str | Path, inputs: Iterable[Path] = ()) -> Path:
    """The same, for a command that works in a project."""
    path = check_output(output, inputs)
    if path.resolve().is_relative_to(project.corpora.resolve()):
        raise BootstrapError(f"{path} is in corpora/, so it would be read as documents. Write it elsewhere.")
    return path


@contextmanager
def whole(path: Path, folder: bool = False) -> Iterator[Path]:
    """Yield a draft to write to, which takes the place of `path` once it is complete."""
    target = path.resolve()
    if target.exists() and target.is_dir() != folder:
        found, wanted = ("file", "new folder") if folder else ("folder", "file")
        raise BootstrapError(f"{path} is a {found}. Name a {wanted} to write.")
    with ExitStack() as cleanup:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = cleanup.enter_context(draft_folder(target.parent)) / target.name
        except OSError as error:
            raise BootstrapError(f"Cannot write {path} ({error.strerror}). Name another folder.") from error
        if folder:
            draft.mkdir()
        yield draft
        for file in draft.iterdir() if folder else [draft]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
            if folder:
                target.rmdir()  # which fails unless it is empty
        draft.replace(target)


def write_json_lines(lines: Iterable[Mapping[str, Any]], output: Path | TextIO) -> None:
    if isinstance(output, Path):
        opener = gzip.open if output.suffix.lower() == ".gz" else open
        with opener(output, "wt", encoding="utf-8", newline="\n") as stream:
            write_json_lines(lines, stream)
        return
    for line in lines:
        text = json.dumps(line, ensure_ascii=False, default=str)
        output.write(_ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n")
    output.flush()
