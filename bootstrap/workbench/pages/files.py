"""The wrapper and its examples on disk. A file that holds anything but our own last word is copied before it goes."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import StringIO
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from bootstrap.corpus.records import Fields
from bootstrap.errors import BootstrapError
from bootstrap.export.files import whole, write_json_lines
from bootstrap.intake.inputs import Remarks
from bootstrap.wrappers import ExamplePage, Wrapper
from bootstrap.wrappers.example_lines import EXAMPLES_SUFFIX, to_line
from bootstrap.wrappers.inputs import examples_in

_ANOTHER = "Mend it, move it away, or name another wrapper with -o."


class Files:
    def __init__(self, wrapper: Path) -> None:
        self.wrapper = wrapper
        self.examples = wrapper.with_name(wrapper.name.removesuffix(".toml") + EXAMPLES_SUFFIX)
        self.kept: list[Path] = []  # the copies that were made
        self._ours: dict[Path, bytes] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two workbenches would write over each other's examples."""
        lock = FileLock(self.wrapper.with_name(f".{self.examples.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise BootstrapError(
                f"Another `bootstrap annotate` is working on {self.wrapper}. Quit it, or name another with -o."
            ) from error
        except OSError as error:
            raise self._failure(self.wrapper, error) from error
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it only on release
                Path(lock.lock_file).unlink()
            lock.release()

    def read(self) -> list[ExamplePage]:
        """The examples of an earlier run."""
        if self.wrapper.exists():
            try:
                Wrapper.load(self.wrapper)
            except BootstrapError as error:
                raise BootstrapError(
                    f"{self.wrapper} is there, and is no wrapper. {_ANOTHER}\n{error}"
                ) from error
        if not self.examples.exists():
            return []
        remarks = Remarks()
        pages = list(examples_in([self.examples], Fields("id", "text"), remarks))
        if remarks.problems:
            raise BootstrapError(f"Some of {self.examples} cannot be read. {_ANOTHER}{remarks.reasons()}")
        if len({one.type for given in pages for one in given.records}) > 1:
            raise BootstrapError(
                f"{self.examples} has several types of record, and a workbench has one. {_ANOTHER}"
            )
        return pages

    def recognise(self, pages: Sequence[ExamplePage], wrapper: Wrapper | None) -> None:
        """Files that hold just this can be made again, and need no copy."""
        self._ours = {self.examples: _lines(pages), self.wrapper: _toml(wrapper)}

    def write_examples(self, pages: Sequence[ExamplePage]) -> None:
        self._write(self.examples, _lines(pages))

    def write_wrapper(self, wrapper: Wrapper | None) -> None:
        self._write(self.wrapper, _toml(wrapper))

    def _write(self, path: Path, content: bytes) -> None:
        """With no content there is no file."""
        try:
            if path.exists() and path.read_bytes() not in (self._ours.get(path), content):
                copies = (path.with_name(f"kept-{number}-{path.name}") for number in count(1))
                with whole(copy := next(one for one in copies if not one.exists())) as draft:
                    shutil.copy(path, draft)
                self.kept.append(copy)
            if content:
                with whole(path) as draft:
                    draft.write_bytes(content)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise self._failure(path, error) from error
        self._ours[path] = content

    @staticmethod
    def _failure(path: Path, error: OSError) -> BootstrapError:
        return BootstrapError(
            f"Cannot write {path} ({error.strerror}). Check its folder, and the space there."
        )


def _lines(pages: Sequence[ExamplePage]) -> bytes:
    write_json_lines(map(to_line, pages), stream := StringIO())
    return stream.getvalue().encode()


def _toml(wrapper: Wrapper | None) -> bytes:
    return wrapper.to_toml().encode() if wrapper else b""
