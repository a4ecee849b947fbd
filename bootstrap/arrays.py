"""Array types, and the operations that NumPy lacks. A model stores its arrays as `.npy` inside JSON."""

import base64
import io
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

CHUNK = 4096

Done = TypeVar("Done")


def _dump(array: NDArray[Any]) -> str:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return base64.b64encode(buffer.getvalue()).decode()


def _load(text: str) -> Any:
    return np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False)


Array = Annotated[NDArray[Any], PlainValidator(_load), PlainSerializer(_dump, return_type=str)]
Floats = Array
Ints = Array
Bools = Array
Codes = Array  # unsigned 64-bit hashes, the same in every corpus


def in_chunks(work: Callable[[slice], Array], rows: int) -> Array:
    """Stack what `work` makes of each few rows, on all cores. Small pieces stay in the processor's cache."""
    chunks = [slice(start, start + CHUNK) for start in range(0, rows, CHUNK)]
    first = work(slice(0, CHUNK))
    out = np.empty((rows, *first.shape[1:]), first.dtype)
    out[:CHUNK] = first
    in_threads(lambda chunk: np.copyto(out[chunk], work(chunk)), chunks[1:])
    return out


def in_threads(work: Callable[[Any], Done], items: Iterable[Any]) -> list[Done]:
    """For work that is mostly NumPy's, and so leaves the interpreter free."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
        return list(threads.map(work, items))


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one."""
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None], 1e-9)


def number(keys: Array) -> Ints:
    """Replace each key by its rank among the distinct keys."""
    return np.unique(keys, return_inverse=True)[1]


def locate(keys: Array, known: Array) -> Ints:
    """The position of each key in the sorted array `known`, or -1."""
    if not len(known):
        return np.full(keys.shape, -1)
    at = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[at] == keys, at, -1)


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges end to end. Returns each element's range, and the element."""
    lengths = ends - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def matching(keys: Array, known: Array) -> tuple[Ints, Ints]:
    """Each key's position, beside each position that holds it in the sorted array `known`."""
    return ranges(np.searchsorted(known, keys), np.searchsorted(known, keys, side="right"))


def group_max(groups: Ints, values: Floats, size: int, empty: float = 0.0) -> Floats:
    """The largest value in each group, and at least `empty`."""
    out = np.full((size, *values.shape[1:]), empty, values.dtype)
    np.maximum.at(out, groups, values)
    return out


def best_first(scores: Floats) -> Ints:
    """Positions by falling score; ties keep their order."""
    return np.argsort(-scores, kind="stable")


def top(scores: Floats, most: int | None = None) -> Ints:
    """Positions of the positive scores, best first."""
    positive = np.flatnonzero(scores > 0)
    return positive[best_first(scores[positive])[:most]]


def winners(scores: Floats) -> Bools:
    """True at the highest score of each row."""
    return np.asarray(scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1]))


def thinned(items: Array, most: int) -> Array:
    """An even sample of no more than so many."""
    return items[:: 1 + len(items) // most]


def roots(parent: Ints) -> Ints:
    """Where each element's line of parents ends. A root is its own parent."""
    while (parent[parent] != parent).any():
        parent = parent[parent]
    return parent


def covered(size: int, starts: Ints, ends: Ints) -> Bools:
    """Whether each position lies in any of these ranges."""
    inside = np.zeros(size, bool)
    inside[ranges(starts, ends)[1]] = True
    return inside


def unshared(starts: Ints, ends: Ints, order: Ints) -> Ints:
    """The rows of `order`, less any whose range overlaps that of one kept before it."""
    taken, chosen = bytearray(int(ends.max(initial=0))), []
    for row, start, end in zip(order.tolist(), starts[order].tolist(), ends[order].tolist(), strict=True):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            chosen.append(row)
    return np.array(chosen, int)


def apart(starts: Ints, ends: Ints, order: Ints) -> Ints:
    """The rows that `unshared` keeps, by their starts."""
    rows = unshared(starts, ends, order)
    return rows[np.argsort(starts[rows])]
