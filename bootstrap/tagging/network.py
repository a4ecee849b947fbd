"""A network with one hidden layer, which finds the combinations of features that a linear tagger cannot."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from bootstrap.arrays import Codes, Floats, Ints
from bootstrap.tagging.features import Sample
from bootstrap.tagging.lesson import Lesson

HIDDEN = 128
VECTOR_SCALE = 6.0
LEAST_COUNT, MOST_FACTS = 8, 400
BATCH = 256
PASSES = 5
LEAST_STEPS, MOST_STEPS = 100, 1500
NEAR_A_MARK = 3.0  # how much more often a token in or beside a span is drawn
DROPOUT, MASKS = 0.3, 2048
RATE, MOMENTUM, MEMORY, DAMPING = 3e-3, 0.9, 0.99, 1e-3  # Adam's


@dataclass(frozen=True)
class Network:
    vocabulary: Codes
    centre: Floats
    layers: tuple[Floats, ...]  # the hidden layer's weights and intercept, then the output's

    @classmethod
    def fit(cls, lesson: Lesson) -> "Network":
        sample, truth, states = lesson.sample, lesson.truth, lesson.states
        chance = np.random.default_rng(0)
        vocabulary = sample.vocabulary(LEAST_COUNT, MOST_FACTS)
        table = _table(sample, vocabulary)
        centre = table.mean(axis=0)
        table -= centre
        width = table.shape[1]
        layers = tuple(
            part.astype(np.float32)
            for part in (
                chance.normal(0, 0.5 / np.sqrt(width), (width, HIDDEN)),
                np.zeros(HIDDEN),
                chance.normal(0, 0.5 / np.sqrt(HIDDEN), (HIDDEN, states)),
                np.log(np.bincount(truth, minlength=states) + 0.5),
            )
        )
        steps = int(np.clip(PASSES * len(table) // BATCH, LEAST_STEPS, MOST_STEPS))
        weight = np.where(truth + np.roll(truth, 1) + np.roll(truth, -1) > 0, NEAR_A_MARK, 1)
        batches = chance.choice(len(table), (steps, BATCH), p=weight / weight.sum())
        masks = (chance.random((MASKS, width), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        moments = [(np.zeros_like(part), np.zeros_like(part)) for part in layers]
        for step, rows in enumerate(batches, 1):
            inputs = table[rows] * masks[chance.integers(MASKS - BATCH) :][:BATCH]
            rate = RATE * (1 - step / (steps + 1)) * (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step)
            gradients = _gradients(layers, inputs, truth[rows])
            for part, gradient, (mean, square) in zip(layers, gradients, moments, strict=True):
                mean += (1 - MOMENTUM) * (gradient - mean)
                square += (1 - MEMORY) * (gradient**2 - square)
                part -= rate * mean / (np.sqrt(square) + DAMPING)
        return cls(vocabulary, centre, layers)

    def scores(self, sample: Sample) -> Floats:
        return _forward(self.layers, _table(sample, self.vocabulary) - self.centre)[1]


def _table(sample: Sample, vocabulary: Codes) -> Floats:
    return np.hstack([VECTOR_SCALE * sample.vectors, sample.opinions, sample.matrix(vocabulary).toarray()])


def _forward(layers: tuple[Floats, ...], inputs: Floats) -> tuple[Floats, Floats]:
    hidden = np.maximum(inputs @ layers[0] + layers[1], 0)
    return hidden, hidden @ layers[2] + layers[3]


def _gradients(layers: tuple[Floats, ...], inputs: Floats, truth: Ints) -> tuple[Floats, ...]:
    hidden, scores = _forward(layers, inputs)
    slopes = softmax(scores, axis=1)
    slopes[np.arange(len(truth)), truth] -= 1
    inner = (slopes @ layers[2].T) * (hidden > 0)
    return inputs.T @ inner, inner.sum(axis=0), hidden.T @ slopes, slopes.sum(axis=0)
