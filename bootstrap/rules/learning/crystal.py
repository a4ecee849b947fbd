"""CRYSTAL (Soderland et al. 1995): unify a definition with the most similar one for as long as the error is low."""

from collections.abc import Iterator

import numpy as np

from bootstrap.arrays import Bools, best_first
from bootstrap.rules.learning.covering import Found, Strategy, cover
from bootstrap.rules.learning.frames import Frame
from bootstrap.rules.learning.keys import Keys
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.table import UNSEEN
from bootstrap.rules.learning.views import SYNTAX, surface

TRIES = 5  # similar examples that may fail before a definition counts as finished


def spans(lesson: Lesson) -> Iterator[str]:
    table = lesson.table((*surface(lesson.board.task), *SYNTAX))

    def propose(seed: int, uncovered: Bools) -> Found:
        definition = table.described[seed]
        others = uncovered & ~table.found(table.listed(definition)).hits
        failures = 0
        while others.any() and failures < TRIES:
            shared = (table.described == definition) & (definition != UNSEEN)
            nearest = best_first(np.where(others, shared.sum(axis=1), -1))[0]
            unified = np.where(shared[nearest], definition, UNSEEN)
            found, others[nearest] = table.found(table.listed(unified)), False
            if found.tolerable:
                definition, others = unified, others & ~found.hits
            else:
                failures += 1
        return table.found(table.pruned(table.listed(definition), table.bad))

    return lesson.written(table, cover(len(table.examples), propose))


def templates(keys: Keys) -> Strategy:
    frames = [Frame.of(keys, example) for example in keys.examples]

    def propose(seed: int, uncovered: Bools) -> Found | None:
        if not (first := frames[seed]):
            return None
        frame, failures = first, 0
        others = [other for other, left in zip(frames, uncovered, strict=True) if other and left]
        for other in sorted(others, key=lambda other: _similarity(first, other), reverse=True):
            if failures == TRIES or not frame.slots.keys() & other.slots.keys():
                break
            unified = frame.unified(other, keys.board.task)
            # Slots that are found together keep a template together, so the last two are never parted.
            if len(unified.places) >= min(len(frame.places), 2) and unified.trial(keys).tolerable:
                frame = unified
            else:
                failures += 1
        return frame.trial(keys)

    return propose


def _similarity(frame: Frame, other: Frame) -> tuple[int, bool]:
    return len(frame.slots.keys() & other.slots.keys()), frame.word == other.word
