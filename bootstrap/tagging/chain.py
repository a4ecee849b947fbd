"""The one decoder: a chain of states over tokens, with the chance of every state and of every span.

State 0 is outside every span. Each class then has four: a span's first, inner and last token, and its only one.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, ranges
from bootstrap.evidence import Marks
from bootstrap.language.tokens import Tokens

FIRST, INNER, LAST, ONLY = range(4)
STRETCH = 48  # tokens, after which a chain ends with its sentence; short chains are run side by side
LONGEST = 400  # tokens, after which it ends anywhere
FAINTEST = -30.0  # the least score of a state against the token's best, so that some path is always open
LEAST_CHANCE = 0.02  # of a span that is worth listing


def state(label: Ints, part: Ints | int) -> Ints:
    return 1 + 4 * label + part


def count_states(classes: int) -> int:
    return 1 + 4 * classes


def spelled(marks: Marks) -> tuple[Ints, Ints, Ints]:
    """Each mark, beside each of its tokens and that token's state."""
    owner, token = ranges(marks.start, marks.end)
    first, last = token == marks.start[owner], token == marks.end[owner] - 1
    part = np.select([first & last, first, last], [ONLY, FIRST, LAST], INNER)
    return owner, token, state(marks.label[owner], part)


def states_of(marks: Marks, size: int) -> Ints:
    """Each token's state under marks that do not overlap."""
    _, token, found = spelled(marks)
    states = np.zeros(size, int)
    states[token] = found
    return states


def legal(states: int) -> Bools:
    """State by next state: whether one may follow the other."""
    label, part = np.divmod(np.arange(states) - 1, 4)
    goes_on, continues = np.isin(part, (FIRST, INNER)), np.isin(part, (INNER, LAST))
    return np.where(goes_on[:, None], continues & (label[:, None] == label), ~continues)


def chain_starts(tokens: Tokens) -> Bools:
    """Where a chain starts. The parser also ends sentences inside names, so a stop or a new block must agree."""
    after_stop = np.roll(tokens.word.isin(".", "!", "?", "。"), 1)
    at = np.flatnonzero(tokens.opens_block[:-1] | (tokens.opens_sentence[:-1] & after_stop))
    stretch = (at - tokens.first[tokens.document[at]]) // STRETCH
    starts = np.zeros(tokens.size, bool)
    starts[at[(np.diff(stretch, prepend=-1) != 0) | (np.diff(tokens.document[at], prepend=-1) != 0)]] = True
    place = np.arange(tokens.size) - np.flatnonzero(starts)[np.cumsum(starts) - 1]
    return place % LONGEST == 0


@dataclass(frozen=True)
class Posterior:
    """What a chain makes of its scores. Tables are token by state."""

    states: Floats  # each state's chance
    onward: Floats  # the worth of each state with all that follows it, on a scale of the token's own
    moves: Floats  # state by next state: the odds that the chain was given
    moved: Floats  # state by next state: the expected count
    log_total: float  # of all paths

    def spans(self) -> Marks:
        """Every likely span with its chance. They overlap, and are in no order."""
        labels = np.arange(self.states.shape[1] // 4)
        start, label = np.nonzero(self.states[:, state(labels, ONLY)] > LEAST_CHANCE)
        found = [(start, start + 1, label, self.states[start, state(label, ONLY)])]
        start, label = np.nonzero(self.states[:, state(labels, FIRST)] > LEAST_CHANCE)
        at, now = start + 1, state(label, FIRST)
        chance = self.states[start, now]
        while len(start):
            inner, last = (
                self.moves[now, to] * self.onward[at, to] for to in (state(label, INNER), state(label, LAST))
            )
            ending = chance * last / (inner + last)
            found.append(tuple(part[ending > LEAST_CHANCE] for part in (start, at + 1, label, ending)))
            going = chance - ending > LEAST_CHANCE
            start, at, label, chance = (part[going] for part in (start, at + 1, label, chance - ending))
            now = state(label, INNER)
        return Marks(*map(np.concatenate, zip(*found, strict=True)))


class Chains:
    """Runs of tokens, laid out longest first so that one product takes a step in all of them."""

    def __init__(self, starts: Bools) -> None:
        self.starts = starts
        first = np.flatnonzero(starts)
        lengths = np.diff(first, append=len(starts))
        chain, place = ranges(np.zeros_like(lengths), lengths)
        self._order = np.lexsort((-lengths[chain], place))
        self._back = np.argsort(self._order)
        self._steps = list(pairwise([0, *np.cumsum(np.bincount(place)).tolist()]))
        self._last = self._back[first + lengths - 1]

    def previous(self, states: Ints) -> Ints:
        return np.where(self.starts, 0, np.roll(states, 1))

    def moves_in(self, states: Ints, size: int) -> Floats:
        """State by next state: how often a path makes each move. A chain is entered and left from outside."""
        moves = np.append(self.previous(states) * size + states, states[np.roll(self.starts, -1)] * size)
        return np.bincount(moves, minlength=size * size).reshape(size, size)

    def posterior(self, scores: Floats, transitions: Floats) -> Posterior:
        """Forward and backward, from the log scores of each token's states and of each move."""
        moves = np.exp(transitions, dtype=float) * legal(len(transitions))
        odds = np.ascontiguousarray(scores[self._order].T)  # NumPy reduces a short last axis slowly
        peak = odds.max(axis=0)
        odds = np.exp(np.maximum(odds - peak, FAINTEST)).T.astype(float, order="C")
        odds[self._last] *= moves[:, 0]
        forward, totals, ones = np.empty_like(odds), np.empty(len(odds)), np.ones(len(moves))
        for step, (a, b) in enumerate(self._steps):
            before = self._steps[step - 1][0]
            here = odds[a:b] * (forward[before : before + b - a] @ moves if step else moves[0])
            totals[a:b] = here @ ones
            np.divide(here, totals[a:b, None], out=forward[a:b])

        onward, moved = odds / totals[:, None], np.zeros_like(moves)
        for (before, _), (a, b) in reversed(list(pairwise(self._steps))):
            rows, backward = slice(before, before + b - a), onward[a:b] @ moves.T
            moved += forward[rows].T @ onward[a:b]
            onward[rows] *= backward
            forward[rows] *= backward
        moved *= moves
        moved[0] += forward[: len(self._last)].sum(axis=0)
        moved[:, 0] += forward[self._last].sum(axis=0)
        log_total = float(np.log(totals).sum() + peak.sum(dtype=float))
        return Posterior(forward.astype(np.float32)[self._back], onward[self._back], moves, moved, log_total)
