"""Columns of strings, and sparse features made from them without touching a string twice."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Array, Bools, Codes, Ints, locate

MIXER = np.uint64(0x9E3779B97F4A7C15)


def codes(strings: Iterable[str]) -> Codes:
    """A hash of each string that is the same in every corpus, so that a model can be keyed by it."""
    digests = b"".join(blake2b(string.encode(), digest_size=8).digest() for string in strings)
    return np.frombuffer(digests, "<u8")


def combine(name: str, *parts: Array) -> Codes:
    """The code of the feature `name` with these values."""
    mixed = codes([name])
    for part in parts:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ part.astype(np.uint64)) * MIXER
    return mixed


@dataclass(frozen=True)
class Column:
    """A string for each row, held as positions in the distinct `names`."""

    ids: Ints
    names: Sequence[str]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        known: dict[str, int] = {}
        return cls(np.array([known.setdefault(s, len(known)) for s in strings], np.int32), list(known))

    def __getitem__(self, row: int) -> str:
        return self.names[self.ids[row]]

    def take(self, rows: Array | slice) -> list[str]:
        return [self.names[i] for i in self.ids[rows].tolist()]

    def where(self, test: Callable[[str], object]) -> Bools:
        return np.array([bool(test(name)) for name in self.names], bool)[self.ids]

    def isin(self, *names: str) -> Bools:
        wanted = np.zeros(len(self.names), bool)
        wanted[[self._positions[name] for name in names if name in self._positions]] = True
        return wanted.take(self.ids)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def map(self, change: Callable[[str], str]) -> "Column":
        changed = Column.of(map(change, self.names))
        return Column(changed.ids[self.ids], changed.names)

    @cached_property
    def codes(self) -> Codes:
        return codes(self.names)[self.ids]


class Features:
    """Collects which rows have which features."""

    def __init__(self, rows: int) -> None:
        self.size = rows
        self._rows: list[Ints] = [np.zeros(0, int)]
        self._codes: list[Codes] = [np.zeros(0, np.uint64)]

    def add(self, name: str, *parts: Array, rows: Ints | None = None) -> None:
        """Give each of `rows`, or every row, the feature with its values in `parts`."""
        rows = np.arange(self.size) if rows is None else rows
        self._rows.append(rows)
        self._codes.append(np.broadcast_to(combine(name, *parts), rows.shape))

    def vocabulary(self, least: int) -> Codes:
        """The sorted features that occur at least so often."""
        found, counts = np.unique(np.concatenate(self._codes), return_counts=True)
        return found[counts >= least]

    def matrix(self, vocabulary: Codes) -> csr_array:
        """Row by feature: one where the row has it."""
        rows, columns = np.concatenate(self._rows), locate(np.concatenate(self._codes), vocabulary)
        known = columns >= 0
        ones = np.ones(known.sum(), np.float32)
        return csr_array((ones, (rows[known], columns[known])), shape=(self.size, len(vocabulary))).sign()


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Array | None = None) -> csr_array:
    """A sparse matrix that sums `weights`, or counts, at these places."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((values, (rows, columns)), shape=shape)


def average(groups: Ints, size: int, weights: Array | None = None) -> csr_array:
    """Group by row: a product with it gives each group's mean."""
    weights = np.ones(len(groups)) if weights is None else weights
    share = weights / np.bincount(groups, weights, size)[groups]
    return incidence(groups, np.arange(len(groups)), (size, len(groups)), share)


def columns_in(matrix: csr_array, row: int) -> Ints:
    """The columns that have a value in this row."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
