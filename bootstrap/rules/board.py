"""What the rules have made of a text so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Array, Bools, Floats, Ints, apart, group_max, ranges
from bootstrap.evidence import Marks
from bootstrap.language.runs import NO_TOKENS
from bootstrap.language.tokens import Tokens
from bootstrap.rules.phrases import Phrases
from bootstrap.rules.text import Text
from bootstrap.rules.votes import Votes
from bootstrap.task.rules.syntax import Rule
from bootstrap.task.spec import Task

MODEL = -1  # in place of a rule's number


@dataclass(frozen=True)
class Tagged(Marks):
    rule: Ints  # the number of the last rule that touched each

    @classmethod
    def of(
        cls, start: Ints, end: Ints, label: Ints | int, confidence: Floats | float, rule: Ints | int
    ) -> "Tagged":
        return cls(*np.broadcast_arrays(start, end, label, np.asarray(confidence, float), rule))

    def overlapping(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Each run's position, beside each of these that it overlaps. These must be apart and in order."""
        return ranges(np.searchsorted(self.end, start, side="right"), np.searchsorted(self.start, end))


NONE_TAGGED = Tagged.of(NO_TOKENS, NO_TOKENS, 0, 0.0, MODEL)


@dataclass(frozen=True)
class Capturing:
    slot: str
    start: int
    end: int
    confidence: float


@dataclass(frozen=True)
class Filling:
    """The part of a template that one match gives."""

    event: str
    rule: int
    head: int  # of the whole match
    fills: tuple[Capturing, ...]


class Board:
    """`tagged` is the output, in the text's order and with no overlaps. Hidden phrases may overlap anything."""

    def __init__(
        self,
        tokens: Tokens,
        task: Task,
        names: Sequence[str],
        marks: Marks = NONE_TAGGED,
        refused: Callable[[Tagged], Bools] = lambda tagged: np.zeros(len(tagged.start), bool),
    ) -> None:
        self.tokens, self.task, self.names, self._refused = tokens, task, names, refused
        self.text = Text(tokens, task.language)
        self.tagged = Tagged.of(marks.start, marks.end, marks.label, marks.confidence, MODEL)
        self.hidden: dict[str, Phrases] = {}
        self.votes: dict[int, Votes] = {}  # by label
        self.fillings: list[Filling] = []
        self.forgotten: set[str] = set()
        self.erased = np.zeros(tokens.size, bool)  # the tokens at which a rule has said `delete`
        self.rules: list[Rule] = []  # those that have run
        self.counts: list[int] = []  # the matches of each
        self.settled = 0  # what rules below this number made yields to any later rule

    def phrases(self, classes: Sequence[str]) -> Phrases:
        """Those of any of these classes, or of narrower ones."""
        leaves = {leaf for name in classes for leaf in self.task.leaves(name) or (name,)}
        found = [self.text.phrases(name) for name in leaves if name.startswith("@")]
        found += [self.hidden[name] for name in leaves if name in self.hidden]
        if len(found) == len(leaves) == 1:
            return found[0]
        own = self.tagged[np.isin(self.tagged.label, self.labels(classes))]
        return Phrases.of(self.tokens, (own.start, own.end), *(some.runs for some in found))

    def labels(self, classes: Sequence[str]) -> list[int]:
        leaves = {leaf for name in classes for leaf in (name, *self.task.leaves(name))}
        return [label for label, name in enumerate(self.names) if name in leaves]

    def hide(self, name: str, start: Ints, end: Ints) -> None:
        self.hidden[name] = Phrases.of(self.tokens, self.phrases([name]).runs, (start, end))

    def put(self, new: Tagged, yielding: bool = False) -> None:
        """Tag these in place of what they overlap. If `yielding`, leave a more confident rule's phrase alone."""
        new, old = new[~self._refused(new)], self.tagged
        if yielding:
            own, other = old.overlapping(new.start, new.end)
            firmness = old.confidence[other] * (old.rule[other] >= self.settled)
            new = new[group_max(own, firmness, len(new.start)) <= new.confidence]
        if len(new.start):
            new = new[apart(new.start, new.end, np.lexsort((-new.end, new.start, -new.confidence)))]
            self.remove(old.overlapping(new.start, new.end)[1])
            both = Tagged.joined([self.tagged, new])
            self.tagged = both[np.argsort(both.start, kind="stable")]

    def remove(self, rows: Array) -> None:
        self.tagged = self.tagged[np.delete(np.arange(len(self.tagged.start)), rows)]
