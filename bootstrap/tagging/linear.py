"""Three log-linear taggers of one form, which differ in what their chances are normalised over."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Codes, Floats
from bootstrap.regression import Blocks, Linear, descend, fit_logistic, step_sizes
from bootstrap.tagging.chain import legal
from bootstrap.tagging.features import Sample
from bootstrap.tagging.lesson import Lesson

FACT_SCALE, VECTOR_SCALE, OPINION_SCALE, INTERCEPT_SCALE = 0.7, 2.0, 1.5, 3.0
LEAST_COUNT = 2
MOST_WEIGHTS = 400_000  # for facts; with many classes, the rarer facts are left out
RIDGE = 1.0
STEPS = 30
CURVATURE, MOVE_CURVATURE = 0.01, 0.1  # a usual variance of a state's and of a move's indicator
KINSHIP = 2.0  # what the states of one class, or of one place in a span, share of a weight


@dataclass(frozen=True)
class LogLinear:
    vocabulary: Codes
    linear: Linear
    transitions: Floats
    local: bool = False  # the moves out of each state share one chance

    def scores(self, sample: Sample) -> Floats:
        scores = self.linear(_blocks(sample, self.vocabulary))
        if self.local:
            # A move's normaliser depends only on the state that it leaves, so that state can be charged with it.
            moves = np.exp(self.transitions, dtype=float) * legal(len(self.transitions))
            following = np.roll(scores, -1, axis=0)
            totals = np.exp(following - following.max(axis=1, keepdims=True), dtype=float) @ moves.T
            last = np.roll(sample.starts, -1)[:, None]
            scores = scores - np.where(last, self.transitions[:, 0], np.log(totals + 1e-30))
        return scores


def maxent(lesson: Lesson) -> LogLinear:
    """MENE: each token is classified alone, and the decoder only keeps the states in a legal order."""
    sample, truth, states = lesson.sample, lesson.truth, lesson.states
    vocabulary, targets = _vocabulary(sample, states), np.eye(states, dtype=np.float32)[truth]
    linear = fit_logistic(_blocks(sample, vocabulary), targets, RIDGE, steps=2 * STEPS)
    return LogLinear(vocabulary, linear, np.zeros((states, states), np.float32))


def memm(lesson: Lesson) -> LogLinear:
    """Each token is classified given the state before it, among the states that may follow that one."""
    sample, truth, states = lesson.sample, lesson.truth, lesson.states
    vocabulary, rows = _vocabulary(sample, states), np.eye(states, dtype=np.float32)
    previous = sample.chains.previous(truth)
    barred = np.where(legal(states), 0, -1e4).astype(np.float32)[previous]
    blocks = [*_blocks(sample, vocabulary), rows[previous]]
    both = fit_logistic(blocks, rows[truth], RIDGE, offset=barred, steps=2 * STEPS)
    return LogLinear(vocabulary, Linear(both.weights[:-states], both.intercept), both.weights[-states:], True)


def crf(lesson: Lesson) -> LogLinear:
    """A linear-chain conditional random field: whole paths compete."""
    sample, truth, states = lesson.sample, lesson.truth, lesson.states
    vocabulary, rows = _vocabulary(sample, states), np.arange(len(sample))
    facts, vectors, opinions = _blocks(sample, vocabulary)
    dense = np.hstack([vectors, opinions])
    centre = dense.mean(axis=0)
    dense -= centre  # which lets a few dozen steps suffice
    true_moves, kin = sample.chains.moves_in(truth, states), _kinship(states)
    sizes = step_sizes([facts, dense], np.ones(len(rows), np.float32), RIDGE, CURVATURE, INTERCEPT_SCALE)
    scale = np.vstack([np.tile(sizes[:, None], states), 1 / np.sqrt(RIDGE + MOVE_CURVATURE * true_moves)])

    def unpack(values: Floats) -> tuple[Linear, Floats]:
        weights = values[:-states] @ kin
        return Linear(weights[:-1], INTERCEPT_SCALE * weights[-1]), values[-states:]

    def loss(values: Floats) -> tuple[float, Floats]:
        linear, transitions = unpack(values)
        scores = linear([facts, dense])
        posterior = sample.chains.posterior(scores, transitions)
        slopes = posterior.states
        slopes[rows, truth] -= 1
        gradient = np.vstack([facts.T @ slopes, (slopes.T @ dense).T, INTERCEPT_SCALE * slopes.sum(axis=0)])
        value = posterior.log_total - scores[rows, truth].sum(dtype=float) - (true_moves * transitions).sum()
        return value, np.vstack([gradient @ kin.T, posterior.moved - true_moves], dtype=np.float32)

    linear, transitions = unpack(descend(loss, scale, RIDGE, STEPS))
    intercept = linear.intercept - centre @ linear.weights[len(vocabulary) :]
    return LogLinear(vocabulary, Linear(linear.weights, intercept), transitions)


def _vocabulary(sample: Sample, states: int) -> Codes:
    return sample.vocabulary(LEAST_COUNT, MOST_WEIGHTS // states)


def _blocks(sample: Sample, vocabulary: Codes) -> Blocks:
    facts = sample.matrix(vocabulary) * np.float32(FACT_SCALE)
    return [facts, VECTOR_SCALE * sample.vectors, OPINION_SCALE * sample.opinions]


def _kinship(states: int) -> Floats:
    """Turns independent weights into ones that kindred states share, so one name teaches all four of its class."""
    label, part = np.divmod(np.arange(states) - 1, 4)
    part[0] = -1
    covariance = np.eye(states) + KINSHIP * (label[:, None] == label) + KINSHIP * (part[:, None] == part)
    return np.linalg.cholesky(covariance / (1 + 2 * KINSHIP)).T.astype(np.float32)
