"""The tests within square brackets. The matcher and the learners both ask here, so they cannot disagree."""

from functools import cached_property

import numpy as np

from bootstrap.arrays import Array, Bools, Ints, covered, ranges
from bootstrap.language.columns import Column
from bootstrap.rules.board import Board
from bootstrap.rules.phrases import Phrases
from bootstrap.task.rules.syntax import NOTHING, Test


class Examiner:
    """Puts tests to one set of phrases."""

    def __init__(self, board: Board, phrases: Phrases) -> None:
        self.board, self.phrases = board, phrases
        self._seen: dict[tuple[tuple[str, ...], str], Ints] = {}

    def holds(self, test: Test) -> Bools:
        phrases = self.phrases
        if test.attribute == "length":
            found = np.isin(phrases.end - phrases.start, list(map(int, test.values)))
        elif test.attribute == "is":
            found = phrases.among(self.board.phrases(test.values))
        elif test.attribute == "class":
            found = self._within(test.values)[self._tokens(test.path)]
        else:
            found = self.board.text.wanted(test).take(self._ids(test.path, test.attribute))
        found = found != test.negated
        if test.path[:1] in (("some",), ("every",)):
            return self._by_phrase(np.logical_or if test.path[0] == "some" else np.logical_and, found)
        return found

    def values(self, path: tuple[str, ...], attribute: str) -> Column:
        """The value that each phrase has. With "every", it is empty unless all of its tokens share one."""
        if attribute == "length":
            return Column.of(map(str, (self.phrases.end - self.phrases.start).tolist()))
        ids, names = self._ids(path, attribute), self.board.text.column(attribute).names
        if path[:1] == ("every",):
            least, most = self._by_phrase(np.minimum, ids), self._by_phrase(np.maximum, ids)
            ids = np.where(least == most, least, len(names) - 1)
        return Column(ids, names)

    def _ids(self, path: tuple[str, ...], attribute: str) -> Ints:
        if (path, attribute) not in self._seen:
            self._seen[path, attribute] = self.board.text.column(attribute).ids[self._tokens(path)]
        return self._seen[path, attribute]

    def _tokens(self, path: tuple[str, ...]) -> Ints:
        phrases, walk = self.phrases, self.board.text.walk
        match path[:1]:
            case ("some",) | ("every",):
                return walk(self._inside, path[1:])
            case ("first",) | ("before",):
                return walk(phrases.start, path[path[0] == "first" :])
            case ("last",) | ("after",):
                return walk(phrases.end - 1, path[path[0] == "last" :])
        return walk(phrases.head, path)

    @cached_property
    def _inside(self) -> Ints:
        return ranges(*self.phrases.runs)[1]

    def _by_phrase(self, join: np.ufunc, values: Array) -> Array:
        lengths = self.phrases.end - self.phrases.start
        return join.reduceat(values, np.cumsum(lengths) - lengths) if len(values) else values

    def _within(self, classes: tuple[str, ...]) -> Bools:
        board = self.board
        inside = covered(board.tokens.size + 1, *board.phrases([c for c in classes if c != NOTHING]).runs)
        if NOTHING in classes:
            inside |= ~covered(board.tokens.size + 1, board.tagged.start, board.tagged.end)
        return inside
