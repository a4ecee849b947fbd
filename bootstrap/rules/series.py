"""Match a pattern that follows the order of the words, from all of its starts at once.

A way of matching is a row of numbers. Ways that have the same start and have come to the same place share
their future, so only the preferred one goes on. Repetition is bounded, so the cost is linear in the text.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from bootstrap.arrays import CHUNK, Ints, matching, ranges
from bootstrap.rules.board import Board
from bootstrap.rules.examining import Examiner
from bootstrap.rules.phrases import Phrases
from bootstrap.task.rules.syntax import (
    Bracket,
    Capture,
    Choice,
    Edge,
    Element,
    Expression,
    Leaf,
    Repeat,
    Rule,
    Series,
    Test,
    Words,
)
from bootstrap.task.rules.vetting import weight_of

# The columns of a way. After them come the start and end of each capture, or -1.
START, END, OPEN, POINTS, SKIPPED, PARENT, CAPTURES = range(7)  # OPEN: it may enter a new line here


class SeriesMatcher:
    def __init__(self, board: Board, rule: Rule) -> None:
        self._slack = weight_of(rule) * (1 - rule.likeness) + 0.5  # the weight that a match can do without
        self._board, self._tokens = board, board.tokens
        self._columns = {capture: CAPTURES + 2 * number for number, capture in enumerate(rule.captures)}
        self._leaves: dict[Leaf, tuple[Phrases, Ints]] = {}

    def ways(self, pattern: Element) -> Ints:
        """Every way of matching, by its start and then by preference."""
        starts = self._starts(pattern)
        starts = np.arange(self._tokens.size) if starts is None else starts
        found = []
        for first in range(0, max(len(starts), 1), CHUNK):  # a few at a time, which bounds the memory
            some = starts[first : first + CHUNK]
            ways = np.full((len(some), CAPTURES + 2 * len(self._columns)), -1)
            ways[:, START], ways[:, END], ways[:, OPEN], ways[:, POINTS:PARENT] = some, some, 1, 0
            ways = self._advance(pattern, ways)
            ways = ways[ways[:, END] > ways[:, START]]
            document = self._tokens.document
            found.append(ways[document[ways[:, START]] == document[ways[:, END] - 1]])
        return np.concatenate(found)

    def _advance(self, element: Element, ways: Ints) -> Ints:
        if not len(ways):
            return ways
        match element:
            case Words() | Expression() | Bracket():
                return self._take(element, ways)
            case Edge():
                ways = ways[self._tokens.opens_block[ways[:, END]]]
                ways[:, OPEN] = 1
            case Series(items):
                for item in items:
                    ways = _distinct(self._advance(item, ways))
            case Capture(_, item):
                column, ways = self._columns[element], ways.copy()
                ways[:, column] = ways[:, END]
                ways = self._advance(item, ways)
                ways[:, column + 1] = ways[:, END]
            case Choice(items):
                ways = _merged(ways, (self._advance(item, _numbered(ways)) for item in items))
            case Repeat(item, least, most, gap):
                counts = [_numbered(ways)]
                while len(counts) <= most and len(counts[-1]):
                    counts.append(_distinct(self._advance(item, counts[-1])))
                    counts[-1][:, SKIPPED] += gap
                ways = _merged(ways, [ways[:0], *counts[least:]][:: 1 if gap else -1])
        return ways

    def _take(self, leaf: Leaf, ways: Ints) -> Ints:
        phrases, points = self._leaf(leaf)
        going = np.flatnonzero(ways[:, OPEN] | ~self._tokens.opens_block[ways[:, END]])
        way, phrase = matching(ways[going, END], phrases.start)
        ways = ways[going[way]]
        ways[:, END], ways[:, OPEN] = phrases.end[phrase], 0
        ways[:, POINTS] += points[phrase]
        return ways

    def _leaf(self, leaf: Leaf) -> tuple[Phrases, Ints]:
        if leaf not in self._leaves:
            self._leaves[leaf] = _phrases(self._board, leaf, self._slack)
        return self._leaves[leaf]

    def _starts(self, element: Element) -> Ints | None:
        """Where it could start, judging by its rarest part. None is anywhere."""
        match element:
            case Words() | Expression() | Bracket():
                return _once(self._leaf(element)[0].start)
            case Capture(_, item):
                return self._starts(item)
            case Repeat(item, least) if least:
                return self._starts(item)
            case Choice(items):
                known = [starts for starts in map(self._starts, items) if starts is not None]
                return _once(np.sort(np.concatenate(known))) if len(known) == len(items) else None
            case Series(items):
                widths = np.cumsum([(0, 0), *map(self._widths, items)], axis=0)
                options = [
                    (len(starts) * (most - least + 1), starts, least, most)
                    for starts, (least, most) in zip(map(self._starts, items), widths, strict=False)
                    if starts is not None
                ]
                if options:
                    _, starts, least, most = min(options, key=lambda option: option[0])
                    reached = _once(np.sort(ranges(starts - most, starts - least + 1)[1]))
                    return reached[reached >= 0]
        return None

    def _widths(self, element: Element) -> tuple[int, int]:
        """The fewest and the most tokens that it takes here."""
        match element:
            case Words() | Expression() | Bracket():
                phrases = self._leaf(element)[0]
                return 1, int((phrases.end - phrases.start).max(initial=1))
            case Capture(_, item):
                return self._widths(item)
            case Repeat(item, least, most):
                shortest, longest = self._widths(item)
                return least * shortest, most * longest
            case Choice(items) | Series(items):
                lows, highs = zip(*map(self._widths, items), strict=True)
                return (min(lows), max(highs)) if isinstance(element, Choice) else (sum(lows), sum(highs))
        return 0, 0


def _phrases(board: Board, leaf: Leaf, slack: float) -> tuple[Phrases, Ints]:
    """Where a leaf matches, and the weight of the tests that each match passes."""
    tokens, text = board.tokens, board.text
    match leaf:
        case Words(spelled, lemmas):
            forms = np.flatnonzero(tokens.lemma.isin(*map(str.lower, lemmas)) if lemmas else [])
            phrases = Phrases.of(tokens, (forms, forms + 1), *text.spellings.find(*spelled, *lemmas))
        case Expression(expression):
            phrases = Phrases.of(tokens, text.spellings.matching(expression))
        case Bracket(classes, tests):
            return _passing(board, board.phrases(classes) if classes else text.singles, tests, slack)
    return phrases, np.zeros(len(phrases), int)


def _passing(board: Board, phrases: Phrases, tests: Sequence[Test], slack: float) -> tuple[Phrases, Ints]:
    """The tests that must hold come first and then the heaviest, so that later ones see few phrases."""
    lost = np.zeros(len(phrases), int)
    for test in sorted(tests, key=lambda test: -(test.weight or np.inf)):
        holds = Examiner(board, phrases).holds(test)
        if test.weight:
            lost = lost + test.weight * ~holds
            holds = lost <= slack
        if not holds.all():
            rows = np.flatnonzero(holds)
            phrases, lost = phrases[rows], lost[rows]
    return phrases, sum(test.weight for test in tests) - lost


def _once(ordered: Ints) -> Ints:
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0]


def _numbered(ways: Ints) -> Ints:
    numbered = ways.copy()
    numbered[:, PARENT] = np.arange(len(ways))
    return numbered


def _merged(parents: Ints, branches: Iterable[Ints]) -> Ints:
    """What came of the numbered `parents`, in their order and then in that of the branches."""
    ways = np.concatenate(list(branches))
    ways = _distinct(ways[np.argsort(ways[:, PARENT], kind="stable")])
    ways[:, PARENT] = parents[ways[:, PARENT], PARENT]
    return ways


def _distinct(ways: Ints) -> Ints:
    keys = ways[:, START] << 32 | ways[:, END] << 1 | ways[:, OPEN]
    if (keys[1:] > keys[:-1]).all():
        return ways
    return ways[np.sort(np.unique(keys, return_index=True)[1])]
