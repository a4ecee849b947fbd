"""Alembic (Day et al. 1997), after Brill: a sequence of rules, each chosen for the most error that it removes.

An error is a marked phrase that is missing, or a tagged one that is not marked. Mending a phrase removes both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bootstrap.arrays import Bools
from bootstrap.rules import actions
from bootstrap.rules.board import Board
from bootstrap.rules.learning.covering import LEAST_EXAMPLES, MOST_RULES, TEST_COST, confidence
from bootstrap.rules.learning.lesson import Lesson, rules_of
from bootstrap.rules.learning.table import Table, count, packed
from bootstrap.rules.learning.views import SYNTAX, Views, surface
from bootstrap.rules.learning.wording import pattern_of
from bootstrap.task.rules.syntax import NOTHING, Test
from bootstrap.task.rules.writing import named

# The costs of errors. F1 is highest where a phrase is tagged at about one chance in three.
MISSING, SPURIOUS = 2, 1
LEAST_GAIN = 2.5  # after the cost of the rule's tests
MOST_OFFERED = 600
FREE = Test(("every",), "class", (NOTHING,))
MOVES = {
    f"{verb} {side}{f' {far}' * (far > 1)}": (sign * far * (side == "left"), -sign * far * (side == "right"))
    for verb, sign in (("expand", -1), ("shrink", 1))
    for side in ("left", "right")
    for far in (1, 2)
}


@dataclass(frozen=True)
class Change:
    gain: float
    text: str


def sequence(lessons: Sequence[Lesson]) -> Iterator[str]:
    board = lessons[0].board
    views = (*surface(board.task), *SYNTAX)
    tables = {lesson.name: lesson.table(views) for lesson in lessons}
    known: dict[str, tuple[bytes, list[Change]]] = {}  # the best changes, and the phrases they were found for
    for _ in range(MOST_RULES * len(lessons)):
        fresh = not known
        for lesson in lessons:
            # A rule for one class hardly changes what is best for another, so that is not sought again yet.
            state = board.phrases([lesson.name]).keys.tobytes()
            if lesson.name not in known or known[lesson.name][0] != state:
                changes = [*_creations(lesson, tables[lesson.name]), *_corrections(lesson, lessons, views)]
                known[lesson.name] = state, changes
        ranked = sorted((change for _, some in known.values() for change in some), key=lambda one: -one.gain)
        if change := next((change for change in ranked if _helps(change, board, lessons)), None):
            yield change.text
        elif fresh:
            return
        else:
            known.clear()


def _helps(change: Change, board: Board, lessons: Sequence[Lesson]) -> bool:
    """Make the change, and undo it if it falls far short: its estimate overlooks the phrases that it swallows."""
    before, errors = board.tagged, _errors(board, lessons)
    actions.apply(board, *rules_of(change.text))
    if errors - _errors(board, lessons) < change.gain / 2:
        board.tagged = before
    return board.tagged is not before


def _errors(board: Board, lessons: Sequence[Lesson]) -> Any:
    pairs = ((lesson.marked, board.phrases([lesson.name])) for lesson in lessons)
    return sum(
        MISSING * np.sum(~tagged.has(*marked.runs)) + SPURIOUS * np.sum(~marked.has(*tagged.runs))
        for marked, tagged in pairs
    )


def _creations(lesson: Lesson, table: Table) -> Iterator[Change]:
    free = table.examiner.holds(FREE)
    good = np.zeros(len(free), bool)
    good[table.examples] = free[table.examples]
    return _best(table, lesson.creation, good, free & ~good, (MISSING, SPURIOUS), (FREE,))


def _corrections(lesson: Lesson, lessons: Sequence[Lesson], views: Views) -> Iterator[Change]:
    own = lesson.board.phrases([lesson.name])
    right = lesson.marked.has(*own.runs)
    if right.all():
        return
    table = Table(lesson.board, lesson.name, own, ~right, views)
    yield from _best(table, "delete", ~right, right, (SPURIOUS, MISSING))
    mending = MISSING + SPURIOUS, MISSING + SPURIOUS
    for other in lessons:
        yield from _best(
            table, f"relabel {named(other.name)}", other.marked.has(*own.runs) & ~right, right, mending
        )
    for action, (left, further) in MOVES.items():
        yield from _best(
            table, action, lesson.marked.has(own.start + left, own.end + further) & ~right, right, mending
        )


def _best(
    table: Table, action: str, good: Bools, bad: Bools, stakes: tuple[int, int], given: tuple[Test, ...] = ()
) -> Iterator[Change]:
    """`stakes` are what the action gains on a good phrase, and loses on a bad one."""

    def gain_of(right: Any, wrong: Any, size: int) -> Any:
        return stakes[0] * (right - TEST_COST * size) - stakes[1] * wrong

    if good.sum() < LEAST_EXAMPLES:
        return
    helped, harmed = packed(good), packed(bad)
    tests = table.specialised(table.commonest(good[table.examples], MOST_OFFERED), helped, harmed, gain_of)
    right, wrong = (count(table.passing(tests) & rows) for rows in (helped, harmed))
    if (gain := gain_of(right, wrong, len(tests))) >= LEAST_GAIN and right >= LEAST_EXAMPLES:
        if action.startswith(("create", "relabel")):
            action += f" {min(confidence(right, wrong, len(tests)), 0.99):.2f}"
        yield Change(gain, f"{pattern_of(table.name, (*tests, *given))} => {action}")
