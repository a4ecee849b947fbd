"""The corpus's own coordinates for token vectors: centred, and along its main axes."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats, in_chunks, thinned, unit
from bootstrap.language.tokens import Tokens

DIMENSIONS = 192
WHITENING = 0.25  # the power of each axis's variance that it is divided by
SAMPLE = 60_000


@dataclass(frozen=True)
class Space:
    centre: Floats
    axes: Floats

    @classmethod
    def fit(cls, tokens: Tokens) -> "Space":
        """Every distinct word counts, and common ones count less than their frequency."""
        words = np.flatnonzero(tokens.pos.isin("NOUN", "PROPN", "ADJ", "NUM", "VERB", "X"))
        words = words if len(words) else np.arange(tokens.size)
        sample = tokens.vectors(thinned(words, SAMPLE))
        return cls(*principal_axes(sample, DIMENSIONS, WHITENING))

    def place(self, tokens: Tokens) -> Floats:
        """A unit vector for each token."""
        return in_chunks(lambda rows: unit((tokens.vectors(rows) - self.centre) @ self.axes), tokens.size)


def principal_axes(sample: Floats, dimensions: int, whitening: float = 0.0) -> tuple[Floats, Floats]:
    """The centre of the rows, and `dimensions` axes, most varied first. Axes past the sample's own are zero."""
    centre = sample.sum(axis=0) / max(len(sample), 1)
    centred = sample - centre
    variance, axes = np.linalg.eigh((centred.T @ centred).astype(float))
    variance, axes = variance[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
    floor = 1e-3 * variance.max(initial=1e-9)
    axes = axes * (variance > 1e-3 * floor) / np.maximum(variance, floor) ** whitening
    axes = np.pad(axes, ((0, 0), (0, dimensions - axes.shape[1])))
    return centre.astype(np.float32), axes.astype(np.float32)
