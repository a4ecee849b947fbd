"""A decision tree over pairs: of mentions as in RESOLVE, or of partial templates as in Wrap-Up."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Floats
from bootstrap.trees import Splits

SMALLEST_LEAF = 10
DEEPEST = 8
OUTLIERS = 0.05  # the share of its examples, at each end, that are too few to learn from


@dataclass(frozen=True)
class Tree:
    splits: Splits
    log_odds: Floats  # by node
    known: tuple[float, float]  # the range of the weights' log odds, in the pairs that it learned from

    @classmethod
    def fit(cls, cues: Floats, same: Bools, prior: Floats) -> "Tree":
        splits = Splits.fit(cues, same, DEEPEST, SMALLEST_LEAF)
        yes, no = (np.bincount(splits.leaves(cues), side, len(splits.column)) for side in (same, ~same))
        least, most = np.quantile(prior, [OUTLIERS, 1 - OUTLIERS]).tolist()
        return cls(splits, np.log((yes + 1) / (no + 1)), (least, most))

    def __call__(self, cues: Floats, prior: Floats, otherwise: Floats) -> Floats:
        """Questions are about doubtful pairs, so the tree has no say on the clearer ones."""
        node = self.splits.leaves(cues)
        return np.where((self.known[0] <= prior) & (prior <= self.known[1]), self.log_odds[node], otherwise)
