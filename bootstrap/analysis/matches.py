"""What every kind of query finds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bootstrap.document import Document

Match = tuple[int, int, str | None, float | None]  # start and end; for a span, its class and confidence too


@dataclass(frozen=True)
class Matches:
    """The counts are known at once, but a document is read only when `found` reaches it."""

    total: int
    documents: int
    found: Iterator[tuple[Document, Iterable[Match]]]  # in the order of the corpus
