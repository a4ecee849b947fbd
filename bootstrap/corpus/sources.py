"""Find the files behind the paths that the user gave, and open them."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from unicodedata import normalize

from bootstrap.corpus import limits
from bootstrap.corpus.records import Problem, Record
from bootstrap.corpus.storable import storable, storable_text
from bootstrap.document import Document
from bootstrap.errors import BootstrapError

STDIN = Path("-")
ARCHIVES = (".zip", ".tar", ".tgz")
HIDDEN = "is hidden, or belongs to the system."
LEADS_OUT = "is a link to {}, outside corpora/. If you want that read, name it to `bootstrap add`."


@dataclass(frozen=True)
class Source:
    """One file, standard input, or a table in either."""

    path: Path  # as the user knows it, such as news.zip/2017/1.txt
    in_folder: bool = False  # the user named a folder or an archive above it
    copy: Path | None = None  # where the bytes are, for an archive's member and for standard input
    format: str | None = None  # the suffix that it should have had
    table: str | None = None

    @property
    def file(self) -> Path:
        return self.copy or self.path

    @property
    def place(self) -> str:
        file = "standard input" if self.path == STDIN else _printable(self.path)
        return file if self.table is None else f"{file} table {self.table!r}"

    @property
    def suffix(self) -> str:
        """The format's suffix in lower case, under any compression."""
        own = ".jsonl" if self.path == STDIN else Path(self.path.name.lower().removesuffix(".gz")).suffix
        return self.format or own

    @property
    def name(self) -> str:
        """What ids are made from: `folder/file`, which survives moving, packing or respelling the folder."""
        if self.path == STDIN:
            return "stdin"
        folder = self.path.parent.resolve().name
        if self.copy:
            for suffix in (".gz", *ARCHIVES):
                folder = folder.removesuffix(suffix)
        name = Path(folder, self.path.name.removesuffix(".gz"))
        return normalize("NFC", _printable(name.as_posix()))

    def row_name(self, number: int) -> str:
        """The id of a row that has none. Rows are counted, not lines, so blank lines change nothing."""
        return f"{self.name}#{number}" if self.table is None else f"{self.name}#{self.table}:{number}"

    @property
    def is_compressed(self) -> bool:
        """The bytes decide, since browsers unpack a download and leave its .gz on."""
        with self.file.open("rb") as stream:
            return stream.read(2) == b"\x1f\x8b"

    def open(self) -> AbstractContextManager[BufferedReader]:
        if self.file == STDIN:
            return nullcontext(cast(BufferedReader, sys.stdin.buffer))
        return cast(BufferedReader, gzip.open(self.file)) if self.is_compressed else self.file.open("rb")

    def check_size(self, most: int = limits.WHOLE_FILE_BYTES) -> None:
        """Seeking finds a file that is too large without holding any of it."""
        with self.open() as stream:
            stream.seek(most)
            if stream.read(1):
                raise BootstrapError(
                    f"is larger than the limit of {most // limits.MB} MB for its format. "
                    "Divide it, or save it as JSON Lines or CSV, which may be of any size."
                )

    def read(self) -> bytes:
        self.check_size()
        with self.open() as stream:
            return stream.read()

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A file of the uncompressed bytes, for libraries that take a path."""
        if not self.is_compressed:
            yield self.file
            return
        with self.open() as stream, copied(stream) as path:
            yield path

    def record(
        self,
        text: str,
        metadata: Mapping[str, Any] | None = None,
        *,
        number: int | None = None,
        id: str | None = None,
    ) -> Record | Problem:
        """The file as a document, or the document at `number` in it. Empty metadata is left out."""
        place = self.place if number is None else f"{self.place} item {number}"
        try:
            limits.check_length(len(text))
        except BootstrapError as error:
            return Problem(place, str(error))
        known = storable({name: value for name, value in (metadata or {}).items() if value})
        name = id or (self.name if number is None else self.row_name(number))
        return Record(Document(storable_text(name), storable_text(text), known), place, named=bool(id))

    def unreadable(self, error: Exception) -> Problem:
        if isinstance(error, BootstrapError):
            return Problem(self.place, str(error))
        cause = str(getattr(error, "strerror", None) or error)[:200].rstrip(".") or type(error).__name__
        return Problem(
            self.place,
            f"could not be read to its end ({cause}). Check that it opens, and is what its name says.",
        )


@contextmanager
def copied(stream: Any) -> Iterator[Path]:
    """A temporary file with the rest of a stream. Its name is ours, so no archive can choose where it goes."""
    with TemporaryDirectory(prefix="bootstrap-") as folder:
        path = Path(folder, "copy")
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield path


def find(paths: Sequence[Path], within: Path | None = None) -> Iterator[Source | Problem]:
    """Every file once, with each folder's files in sorted order. All paths are checked before any is read.

    A link that leads out of the folder `within` is not followed.
    """
    for path in paths:
        if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a locked folder)
            raise BootstrapError(f"There is no file or folder {_printable(path)}. Check the path.")
    seen: set[Path] = set()
    for path in paths:
        yield from _visit(path, seen, within, depth=0)


def _visit(path: Path, seen: set[Path], within: Path | None, depth: int) -> Iterator[Source | Problem]:
    try:
        if depth and (reason := _reason_to_skip(path, depth)):
            yield Problem(_printable(path), reason)
            return
        if within and not (target := path.resolve()).is_relative_to(within):
            yield Problem(_printable(path), LEADS_OUT.format(_printable(target)))
            return
        is_folder = path != STDIN and path.is_dir()
        # Links to a folder may form a loop. A link to a file is a document under its own name.
        identity = path.resolve() if is_folder else path.parent.resolve() / path.name
        if identity in seen:
            return
        seen.add(identity)
        if is_folder:
            for child in sorted(path.iterdir()):
                yield from _visit(child, seen, within, depth + 1)
        else:
            yield Source(path, in_folder=depth > 0)
    except OSError as error:
        yield Source(path).unreadable(error)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def _reason_to_skip(path: Path, depth: int) -> str | None:
    if is_hidden(path.name):
        return HIDDEN
    if depth > limits.DEPTH:
        return f"is more than {limits.DEPTH} folders deep. Name a folder that is nearer to it."
    if not path.is_dir() and not path.is_file():
        return "is a broken link, or not an ordinary file."
    if path.is_dir() and (path / "bootstrap.toml").exists():
        return "is a project, not a folder of documents."
    return None


def _printable(path: Path | str) -> str:
    """A file's name may hold bytes that are not UTF-8, which could be neither stored nor shown."""
    return os.fsencode(path).decode("utf-8", errors="backslashreplace")
