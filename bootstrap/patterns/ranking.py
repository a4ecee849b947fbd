"""Rank patterns by the documents that they occur in: AutoSlog-TS, and ExDisco's loop."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Floats, Ints, top, winners
from bootstrap.evidence import NEVER


def autoslog_ts(counts: csr_array, relevance: Floats) -> tuple[Floats, Floats]:
    """Each pattern's score and relevance rate. `counts` is document by pattern."""
    frequency = np.maximum(counts.sum(axis=0), 1)
    rate = counts.T @ relevance / frequency
    return np.where(rate > 0.5, rate * np.log2(frequency), 0), rate


@dataclass(frozen=True)
class Settings:
    patterns_a_round: int
    doubt: float  # documents of no relevance that are added to each pattern's own
    learned_trust: float  # how much a learned pattern's precision counts towards a document's relevance
    rounds: int
    least_precision: float = 0.5
    least_documents: int = 2


EXDISCO = Settings(patterns_a_round=1, doubt=0, learned_trust=1, rounds=40)
CAUTIOUS = Settings(patterns_a_round=4, doubt=2, learned_trust=0.5, rounds=10, least_documents=3)


@dataclass(frozen=True)
class Ranking:
    """Matrices are pattern by event."""

    round: Ints
    score: Floats
    precision: Floats  # zero unless it was accepted
    relevant: tuple[int, ...]  # after each round
    stopped: str


def document_relevance(matrix: csr_array, precision: Floats) -> Floats:
    """Document by event: one less the chance that all of its patterns are wrong."""
    return np.asarray(1 - np.exp(matrix @ np.log1p(-np.minimum(precision, 1 - 1e-6))))


def exdisco(matrix: csr_array, start: Floats, ceiling: Floats, verdicts: Ints, settings: Settings) -> Ranking:
    """Let patterns and documents vouch for each other, with the events as rivals.

    `matrix` is document by pattern. `start` is each document's relevance to each event from the seed patterns
    alone, and `ceiling` the most that it may reach. `verdicts` holds the user's yes (1) and no (-1).
    """
    documents = matrix.sum(axis=0)[:, None]
    accepted = np.where(verdicts > 0, 0, NEVER)
    scores = np.zeros(accepted.shape)
    relevance, precision, relevant = start, (verdicts > 0).astype(float), []
    stopped = f"it reached its limit of {settings.rounds} rounds"
    for number in range(1, settings.rounds + 1):
        support = matrix.T @ relevance
        estimate = np.where(verdicts > 0, 1, support / np.maximum(documents + settings.doubt, 1))
        score = estimate * np.log2(np.maximum(support, 1))
        fit = (
            (estimate > settings.least_precision) & (documents >= settings.least_documents) & (verdicts >= 0)
        )
        offered = score * (fit & winners(estimate) & (accepted == NEVER).all(axis=1, keepdims=True))
        if not offered.any():
            stopped = f"no other pattern's precision passes {settings.least_precision}"
            break
        for event, column in enumerate(offered.T):
            accepted[top(column, settings.patterns_a_round), event] = number
        scores = np.where((accepted == number) | (accepted == 0), score, scores)
        precision = estimate * (accepted != NEVER)
        learned = document_relevance(matrix, settings.learned_trust * precision)
        relevance = np.minimum(1 - (1 - start) * (1 - learned), ceiling[:, None])
        relevant.append(int((relevance.max(axis=1) > 0.5).sum()))
    return Ranking(accepted, scores, precision, tuple(relevant), stopped)
