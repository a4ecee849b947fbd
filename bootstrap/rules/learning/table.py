"""The index that learners search: for each test, the candidates that pass it, as bits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from bootstrap.arrays import Array, Bools, Ints, best_first
from bootstrap.rules.board import Board
from bootstrap.rules.examining import Examiner
from bootstrap.rules.learning.covering import LEAST_EXAMPLES, Found, confidence
from bootstrap.rules.learning.views import Views
from bootstrap.rules.learning.wording import pattern_of
from bootstrap.rules.phrases import Phrases
from bootstrap.task.rules.syntax import Test

Bits = Array
Tests = tuple[Test, ...]
Worth = Callable[[Any, Any, int], Any]  # from the numbers right and wrong, and of tests

BEAM = 3
MOST_TESTS = 5
KEPT = 4096  # tests whose bits are remembered
UNSEEN = -1


def packed(mask: Bools) -> Bits:
    return np.packbits(np.append(mask, np.zeros(-len(mask) % 64, bool))).view(np.uint64)


def count(bits: Bits) -> Any:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


class Table:
    """The candidates are the phrases of the class `name`, and the examples are some of them."""

    def __init__(self, board: Board, name: str, phrases: Phrases, examples: Bools, views: Views) -> None:
        self.board, self.name, self.phrases, self.views = board, name, phrases, views
        self.examples = np.flatnonzero(examples)
        self.good, self.bad = packed(examples), packed(~examples)
        self.examiner = Examiner(board, phrases)
        self.bits: Callable[[Test], Bits] = lru_cache(KEPT)(lambda test: packed(self.examiner.holds(test)))
        self.tests: list[Test] = []  # those that enough examples pass
        own = Examiner(board, phrases[self.examples])
        self.described = np.column_stack([self._describe(own, view) for view in views])  # example by view

    def passed(self, example: int) -> Tests:
        return self.listed(self.described[example])

    def listed(self, positions: Ints) -> Tests:
        return tuple(self.tests[at] for at in positions.tolist() if at != UNSEEN)

    def commonest(self, among: Bools, most: int) -> Tests:
        """The tests that most of these examples pass."""
        counts = np.bincount(self.described[among].ravel() + 1, minlength=1)[1:]
        return self.listed(np.sort(best_first(counts)[: min(most, np.sum(counts >= LEAST_EXAMPLES))]))

    def among(self, examples: Bools) -> Bits:
        mask = np.zeros(len(self.phrases), bool)
        mask[self.examples[examples]] = True
        return packed(mask)

    def passing(self, tests: Iterable[Test]) -> Bits:
        bits = self.good | self.bad
        for test in tests:
            bits &= self.bits(test)
        return bits

    def found(self, tests: Tests) -> Found:
        bits = self.passing(tests)
        hits = np.unpackbits(bits.view(np.uint8)).view(bool)[self.examples]
        return Found(
            pattern_of(self.name, tests), hits, int(hits.sum()), int(count(bits & self.bad)), len(tests)
        )

    def pruned(self, tests: Tests, bad: Bits) -> Tests:
        """Without the tests that keep out no error, the last first."""
        errors = count(self.passing(tests) & bad)
        for test in reversed(tests):
            rest = tuple(other for other in tests if other is not test)
            if count(self.passing(rest) & bad) == errors:
                tests = rest
        return tests

    def specialised(self, offered: Sequence[Test], good: Bits, bad: Bits, worth: Worth = confidence) -> Tests:
        """The best conjunction of these tests. FOIL's gain steers a beam search, and `worth` picks the result."""
        if not offered:
            return ()
        bits = np.stack([self.bits(test) for test in offered])
        right, wrong = count(good), count(bad)
        base, best = np.log((right + 1) / (right + wrong + 1)), worth(right, wrong, 0)
        beam: list[tuple[int, ...]] = [()]
        chosen = beam[0]
        for size in range(1, MOST_TESTS + 1):
            gains: dict[tuple[int, ...], float] = {}
            for some in beam:
                passing = np.bitwise_and.reduce(bits[list(some)], axis=0)
                (right, _), (wrong, before) = (_counts(bits, rows & passing) for rows in (good, bad))
                worths = worth(right, wrong, size)
                if worths.max() > best:
                    best, chosen = worths.max(), (*some, int(worths.argmax()))
                hopeful = (wrong > 0) & (wrong < before) & (worth(right, 0, size + 1) > best)
                gain = hopeful * right * (np.log((right + 1) / (right + wrong + 1)) - base)
                gains |= {
                    tuple(sorted((*some, at))): gain[at] for at in best_first(gain)[:BEAM] if gain[at] > 0
                }
            beam = sorted(gains, key=lambda some: -gains[some])[:BEAM]
        return self.pruned(tuple(offered[at] for at in sorted(chosen)), bad)

    def _describe(self, examiner: Examiner, view: Test) -> Ints:
        if view.values:
            yes = examiner.holds(view)
            self.tests += [view, replace(view, negated=True)]
            return len(self.tests) - 1 - yes
        column = examiner.values(view.path, view.attribute)
        ids, position, counts = np.unique(column.ids, return_inverse=True, return_counts=True)
        names = [column.names[at] for at in ids.tolist()]
        # An empty value is the edge of a line, which one view on each side is enough to tell.
        edge = view.attribute == "lower" and view.path in (("before",), ("after",))
        kept = (counts >= LEAST_EXAMPLES) & np.array([bool(name) or edge for name in names], bool)
        numbers = np.where(kept, len(self.tests) + np.cumsum(kept) - 1, UNSEEN)
        self.tests += [Test(view.path, view.attribute, (names[at],)) for at in np.flatnonzero(kept).tolist()]
        return numbers[position]


def _counts(bits: Bits, rows: Bits) -> tuple[Ints, int]:
    """How many of these rows pass each test, and how many there are."""
    used = np.flatnonzero(rows)
    return count(bits[:, used] & rows[used] if 4 * len(used) < len(rows) else bits & rows), count(rows)
