"""Mutual bootstrapping, meta-bootstrapping and Basilisk: one loop, with three ways to choose a round's phrases."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Bools, Ints, top
from bootstrap.evidence import NEVER
from bootstrap.lexicon.pool import Growth, Pool, rlogf

ROUNDS = 50
PHRASES_A_ROUND = 5
INNER_ROUNDS = 10  # of mutual bootstrapping, within one round of meta-bootstrapping
FIRST_POOL = 20  # Basilisk's patterns in its first round


@dataclass(frozen=True)
class State:
    """One class's view of a round."""

    extracts: csr_array  # phrase by pattern, as ones
    members: Bools  # phrase by class
    column: int
    open_phrases: Bools  # those that could still join
    allowed_patterns: Bools
    used_patterns: Bools
    round: int


# It gives the phrases to add, best first, and the patterns that found them.
Step = Callable[[State], tuple[Ints, Ints]]


def mutual(state: State) -> tuple[Ints, Ints]:
    """Take the best unused pattern, and all that it extracts."""
    members = state.members[:, state.column]
    best = top(rlogf(state.extracts, members) * (state.allowed_patterns & ~state.used_patterns), 1)
    return np.flatnonzero(_extracted(state.extracts, best) & state.open_phrases), best


def meta(state: State) -> tuple[Ints, Ints]:
    """Run mutual bootstrapping afresh, and keep only the phrases that most of its patterns extract."""
    members = state.members[:, state.column].copy()
    taken = np.zeros(len(state.allowed_patterns), bool)
    for _ in range(INNER_ROUNDS):
        best = top(rlogf(state.extracts, members) * (state.allowed_patterns & ~taken), 1)
        taken[best] = True
        members |= _extracted(state.extracts, best) & state.open_phrases
    reliability = state.extracts @ (taken * (1 + 0.01 * rlogf(state.extracts, members)))
    return top(reliability * state.open_phrases, PHRASES_A_ROUND), np.flatnonzero(taken)


def basilisk(state: State) -> tuple[Ints, Ints]:
    """Pool the best patterns, and judge what they extract by all of its patterns, against the rival classes."""
    extracts = state.extracts
    fruitful = (extracts.T @ state.open_phrases.astype(np.float32) > 0) & state.allowed_patterns
    pool = top(rlogf(extracts, state.members[:, state.column]) * fruitful, FIRST_POOL + state.round - 1)
    hits = extracts.T @ state.members.astype(np.float32)
    average_log = extracts @ np.log2(hits + 1) / np.maximum(extracts.sum(axis=1), 1)[:, None]
    margin = average_log[:, state.column] - np.delete(average_log, state.column, axis=1).max(
        axis=1, initial=0
    )
    return top(margin * (_extracted(extracts, pool) & state.open_phrases), PHRASES_A_ROUND), pool


STEPS: dict[str, Step] = {"mutual": mutual, "meta": meta, "basilisk": basilisk}


def grow(pool: Pool, step: Step) -> Growth:
    """A phrase's score falls from one to a half with the order in which it was added."""
    extracts = pool.counts.sign()
    phrase_round = np.where(pool.known(), 0, NEVER)
    pattern_round = np.full(pool.verdicts.shape, NEVER)
    order = np.zeros(phrase_round.shape)
    stopped = f"it reached its limit of {ROUNDS} rounds"
    for number in range(1, ROUNDS + 1):
        before = (phrase_round != NEVER).sum() + (pattern_round != NEVER).sum()
        for column in range(phrase_round.shape[1]):
            members = phrase_round != NEVER
            open_phrases = pool.eligible[:, column] & ~members.any(axis=1)
            allowed, used = pool.verdicts[:, column] >= 0, pattern_round[:, column] != NEVER
            phrases, patterns = step(State(extracts, members, column, open_phrases, allowed, used, number))
            phrase_round[phrases, column] = number
            order[phrases, column] = number + np.arange(len(phrases)) / max(len(phrases), 1)
            pattern_round[patterns[~used[patterns]], column] = number
        if (phrase_round != NEVER).sum() + (pattern_round != NEVER).sum() == before:
            stopped = "no pattern was left that extracts two members and a new phrase"
            break
    score = (phrase_round != NEVER) * (1 - 0.5 * order / (ROUNDS + 1))
    return Growth(score.astype(np.float32), phrase_round, pattern_round, stopped)


def _extracted(extracts: csr_array, patterns: Ints) -> Bools:
    chosen = np.zeros(extracts.shape[1], np.float32)
    chosen[patterns] = 1
    return np.asarray(extracts @ chosen > 0)
