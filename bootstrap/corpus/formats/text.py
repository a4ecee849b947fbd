"""What the readers of textual formats share: decoding, and lines of bounded length."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import TextIO

from bootstrap.corpus import limits
from bootstrap.corpus.sources import Source
from bootstrap.disk.decoding import encoding_of
from bootstrap.errors import BootstrapError

# Enough to tell the encoding, without loading the whole of a film that lies among the documents.
SAMPLE_BYTES = 8_000_000


def decoded(source: Source, most: int = -1) -> str:
    """The text with its line ends as they are, up to `most` characters."""
    if most < 0:
        source.check_size()
    with _opened(source) as text:
        return text.read(most)


def lines_of(source: Source) -> Iterator[str]:
    with _opened(source) as text:
        yield from bounded_lines(text)


def bounded_lines(text: TextIO) -> Iterator[str]:
    number = 0
    while line := text.readline(limits.LINE_CHARACTERS + 1):
        number += 1
        if len(line) > limits.LINE_CHARACTERS:
            raise BootstrapError(
                f"was read only up to line {number}, which is longer than the limit of "
                f"{limits.LINE_CHARACTERS:,} characters. Put each document on a line of its own."
            )
        yield line


def headed(title: str | None, body: str) -> str:
    """A headline states the event as often as the body does, so it is part of the text."""
    if not title or body.startswith(title):
        return body
    return f"{title}\n\n{body}" if body else title


@contextmanager
def _opened(source: Source) -> Iterator[TextIO]:
    with source.open() as stream:
        encoding = encoding_of(stream.read(SAMPLE_BYTES))
        if encoding is None:
            raise BootstrapError("is not text. If it holds any, save that as a .txt file.")
        stream.seek(0)
        with TextIOWrapper(stream, encoding, errors="replace", newline="") as text:
            yield text
