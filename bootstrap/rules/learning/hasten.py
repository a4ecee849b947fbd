"""HASTEN (Krupka 1995): store examples, and give a phrase the class of the one that it is most like.

A test weighs more the more it favours the class. An example reaches as far as its errors stay few.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bootstrap.arrays import Bools, top
from bootstrap.rules.learning.covering import Found, confidence, cover
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.table import count
from bootstrap.rules.learning.views import SYNTAX, surface
from bootstrap.rules.learning.wording import pattern_of

MOST_TESTS = 16  # the heaviest of an example's
SCALE = 2  # whole points for a unit of log odds, so that likeness is exact
SIZE = 3  # the tests that an example counts as, in its confidence


def spans(lesson: Lesson) -> Iterator[str]:
    table = lesson.table((*surface(lesson.board.task), *SYNTAX))
    examples, candidates = len(table.examples), len(table.phrases)
    passes = np.array([(count(bits & table.good), count(bits)) for bits in map(table.bits, table.tests)])
    share = examples / max(candidates, 1)
    lift = (passes[:, 0] + share) / (passes[:, 1] + 1) / max(share, 1 / (candidates + 1))
    weights = np.append(np.round(SCALE * np.log(np.maximum(lift, 1))), 0).astype(int)

    def propose(seed: int, uncovered: Bools) -> Found | None:
        own = table.described[seed]
        own = own[np.sort(top(weights[own], MOST_TESTS))]
        points = np.zeros(candidates, np.int16)
        for at in own.tolist():
            points += (
                np.int16(weights[at]) * np.unpackbits(table.bits(table.tests[at]).view(np.uint8))[:candidates]
            )
        total, earned = weights[own].sum(), points[table.examples]
        right, new, every = (
            np.cumsum(np.bincount(some, minlength=total + 1)[::-1])[::-1]
            for some in (earned, earned[uncovered], points)
        )
        if not total:
            return None
        least = 1 + int(confidence(new, every - right, SIZE)[1:].argmax())
        tests = [replace(table.tests[at], weight=int(weights[at])) for at in own.tolist()]
        condition = f" if like {(least - 0.5) / total:.3f}"
        return Found(
            pattern_of(table.name, tests),
            earned >= least,
            int(right[least]),
            int((every - right)[least]),
            SIZE,
            condition,
        )

    return lesson.written(table, cover(examples, propose))
