"""Ridge logistic regression with what scikit-learn's lacks: soft labels, offsets, and dense beside sparse columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from bootstrap.arrays import Array, Floats

Blocks = Sequence[Floats | csr_array]  # side by side, they are one matrix
INTERCEPT_SCALE = 5.0  # the intercept is penalised as a constant column of this value would be
CURVATURE = 0.05  # a usual p(1 - p)


@dataclass(frozen=True)
class Linear:
    weights: Floats  # one for each column, or column by class
    intercept: Floats

    @staticmethod
    def beside(models: Sequence["Linear"]) -> "Linear":
        """One model with a column for each of these."""
        return Linear(np.column_stack([m.weights for m in models]), np.array([m.intercept for m in models]))

    def __call__(self, blocks: Blocks) -> Floats:
        edges = np.cumsum([0, *(block.shape[1] for block in blocks)])
        parts = (block @ self.weights[a:b] for block, a, b in zip(blocks, edges, edges[1:], strict=False))
        return np.asarray(sum(parts) + self.intercept)


def rows_of(blocks: Blocks, rows: Array | slice) -> Blocks:
    return [block[rows] for block in blocks]


def fit_logistic(
    blocks: Blocks,
    targets: Floats,
    ridge: float,
    weights: Floats | None = None,
    offset: Floats | float = 0.0,
    steps: int = 40,
    intercept: float = INTERCEPT_SCALE,
) -> Linear:
    """Fit each row's probability. With a matrix of targets, the classes share it through a softmax."""
    targets = targets.astype(np.float32)

    def binary(scores: Floats) -> tuple[Floats, Floats]:
        losses = np.maximum(scores, 0) + np.log1p(np.exp(-abs(scores))) - targets * scores
        return losses, expit(scores) - targets

    def softmax(scores: Floats) -> tuple[Floats, Floats]:
        scores = np.ascontiguousarray(scores.T)  # NumPy reduces a short last axis slowly
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        total = odds.sum(axis=0)
        return np.log(total) - np.einsum("ij,ji->i", targets, scores), (odds / total).T - targets

    weights = np.ones(len(targets), np.float32) if weights is None else weights.astype(np.float32)
    loss = binary if targets.ndim == 1 else softmax
    return _minimise(blocks, targets.shape[1:], loss, ridge, weights, offset, steps, intercept)


def _minimise(
    blocks: Blocks,
    classes: tuple[int, ...],
    loss: Callable[[Floats], tuple[Floats, Floats]],
    ridge: float,
    weights: Floats,
    offset: Floats | float,
    steps: int,
    intercept: float,
) -> Linear:
    broadcast = (slice(None), *(None for _ in classes))
    sizes = step_sizes(blocks, weights, ridge, CURVATURE, intercept)

    def unpack(values: Floats) -> Linear:
        return Linear(values[:-1], np.asarray(intercept * values[-1]))

    def total(values: Floats) -> tuple[float, Floats]:
        losses, slopes = loss(unpack(values)(blocks) + offset)
        slopes = (slopes * weights[broadcast]).astype(np.float32)
        gradient = np.concatenate([*(block.T @ slopes for block in blocks), [intercept * slopes.sum(axis=0)]])
        return weights @ losses.astype(float), gradient

    return unpack(descend(total, np.broadcast_to(sizes[broadcast], (len(sizes), *classes)), ridge, steps))


def step_sizes(blocks: Blocks, weights: Floats, ridge: float, curvature: float, intercept: float) -> Floats:
    """For each column and then the intercept. Scaling each by its curvature lets a few dozen steps suffice."""
    squares = [
        np.einsum("ij,ij,i->j", b, b, weights) if isinstance(b, np.ndarray) else b.power(2).T @ weights
        for b in blocks
    ]
    return 1 / np.sqrt(ridge + curvature * np.concatenate([*squares, [intercept**2 * weights.sum()]]))


def descend(
    loss: Callable[[Floats], tuple[float, Floats]], scale: Floats, ridge: float, steps: int
) -> Floats:
    """The values, shaped as `scale`, with the least loss and ridge penalty. `loss` also gives its gradient."""

    def unscaled(scaled: Floats) -> Floats:
        return (scaled.reshape(scale.shape) * scale).astype(np.float32)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        values = unscaled(scaled)
        value, gradient = loss(values)
        value += 0.5 * ridge * np.square(values, dtype=float).sum()
        return float(value), ((gradient + ridge * values) * scale).ravel()

    options = {"maxiter": steps, "ftol": 1e-6, "maxcor": 6}
    return unscaled(minimize(objective, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options).x)
