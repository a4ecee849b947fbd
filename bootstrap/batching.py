"""Cut a stream into pieces of about one size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

GROWTH = 16  # a batch is at most so small a part of the stream, so that no worker is left long with the last


def batches(
    items: Iterable[Item], size_of: Callable[[Item], int], full: int, largest: int = 0
) -> Iterator[list[Item]]:
    """Each batch ends with the item that fills it. With `largest`, batches grow with the stream up to that."""
    batch: list[Item] = []
    size = before = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= max(full, min(before // GROWTH, largest)):
            yield batch
            batch, size, before = [], 0, before + size
    if batch:
        yield batch
