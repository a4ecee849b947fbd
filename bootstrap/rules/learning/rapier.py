"""RAPIER (Califf and Mooney 1999): take the least general generalisation of examples drawn at random.

It starts with the filler alone, and adds the pre-filler and post-filler from the inside outwards.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, product
from operator import and_

import numpy as np

from bootstrap.arrays import Bools
from bootstrap.rules.learning.covering import Found, confidence, cover
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.table import Bits, Table, Tests, count
from bootstrap.rules.learning.views import surface

PARTNERS = 12  # drawn in each round
MOST_VALUES = 3  # in a disjunction
DISJOINED = ("lower", "tag", "pos", "length")
BEFORE, AFTER = 3, 2  # tokens of context


def spans(lesson: Lesson) -> Iterator[str]:
    table, chance = lesson.table(surface(lesson.board.task)), np.random.default_rng(0)

    def propose(seed: int, uncovered: Bools) -> Found | None:
        good, general = table.among(uncovered), table.passed(seed)
        best, found, others = 0.0, None, uncovered & (np.arange(len(uncovered)) != seed)
        while others.any():
            partners = chance.permutation(np.flatnonzero(others))[:PARTNERS]
            options = [
                one for partner in partners for one in _generalisations(general, table.passed(partner))
            ]
            worth, tests, general = max(
                ((*_cut(table, one, good), one) for one in options), key=lambda o: o[0]
            )
            if worth <= best:
                break
            best, found = worth, table.found(table.pruned(tests, table.bad))
            others = others & ~table.found(tests).hits
        return found

    return lesson.written(table, cover(len(table.examples), propose))


def _generalisations(rule: Tests, example: Tests) -> tuple[Tests, Tests]:
    """Where the two differ, either drop the constraint or allow both values."""
    values = {(test.path, test.attribute): test.values for test in example if test.attribute in DISJOINED}
    dropped, joined, passed = [], [], set(example)
    for test in rule:
        both = tuple(sorted({*test.values, *values.get((test.path, test.attribute), ("",))}))
        if test in passed or ((test.path, test.attribute) in values and both == test.values):
            dropped.append(test)
            joined.append(test)
        elif test.attribute in DISJOINED and len(both) <= MOST_VALUES and all(both):
            joined.append(replace(test, values=both))
    return tuple(dropped), tuple(joined)


def _cut(table: Table, tests: Tests, good: Bits) -> tuple[float, Tests]:
    """The worth of the filler with as much context as is best, and those tests."""
    places = [test.path.count("after") - test.path.count("before") for test in tests]

    def outwards(reach: range) -> list[Bits]:
        rings = ((test for test, at in zip(tests, places, strict=True) if at == place) for place in reach)
        return list(accumulate(map(table.passing, rings), and_))

    options = []
    for (left, before), (right, after) in product(
        enumerate(outwards(range(0, -BEFORE - 1, -1))), enumerate(outwards(range(AFTER + 1)))
    ):
        bits = before & after
        options.append((confidence(count(bits & good), count(bits & table.bad), left + right), -left, right))
    worth, first, last = max(options)
    return worth, tuple(test for test, at in zip(tests, places, strict=True) if first <= at <= last)
