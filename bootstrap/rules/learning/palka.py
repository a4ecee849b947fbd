"""PALKA (Kim and Moldovan 1995): keep a phrase's words as they are, and move its classes along the hierarchy."""

from collections.abc import Iterator
from functools import cache, partial, reduce
from itertools import pairwise, product

from bootstrap.arrays import Bools
from bootstrap.rules.learning.covering import Found, Strategy, cover
from bootstrap.rules.learning.frames import Frame
from bootstrap.rules.learning.hierarchy import Classes, climbed
from bootstrap.rules.learning.keys import Keys
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.table import Tests
from bootstrap.rules.learning.views import kinds, views
from bootstrap.task.rules.syntax import Test

WORDS = views("role lemma first.line before.lower after.lower")


def spans(lesson: Lesson) -> Iterator[str]:
    task = lesson.board.task
    table = lesson.table((*kinds(task), *WORDS))

    @cache
    def trial(words: Tests, classes: Classes) -> Found:
        return table.found((Test((), "is", classes), *words))

    def propose(seed: int, _: Bools) -> Found | None:
        passed = [test for test in table.passed(seed) if not test.negated]
        words = [test for test in passed if test.attribute != "is"]
        phrasings = [(), *((word,) for word in words), *pairwise(words)]
        starts = [test.values for test in passed if test.attribute == "is"]
        options = (
            trial(phrasing, climbed(task, start, partial(trial, phrasing)))
            for phrasing, start in product(phrasings, starts)
        )
        return max(options, key=lambda found: found.confidence, default=None)

    return lesson.written(table, cover(len(table.examples), propose))


def templates(keys: Keys) -> Strategy:
    frames = [Frame.of(keys, example) for example in keys.examples]

    def propose(seed: int, _: Bools) -> Found | None:
        if not (frame := frames[seed]):
            return None
        alike = (o for o in frames if o and (o.word, o.slots.keys()) == (frame.word, frame.slots.keys()))
        broad = reduce(lambda one, other: one.unified(other, keys.board.task), alike)
        options = (keys.generalised(one.fillers, partial(frame.trial, keys)) for one in (broad, frame))
        return max(options, key=lambda found: found.confidence)

    return propose
