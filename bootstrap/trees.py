"""A decision tree as plain arrays, which a model can store."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class Splits:
    """One element for each node. A leaf has -1 for its children."""

    column: Ints
    threshold: Floats
    below: Ints
    above: Ints

    @classmethod
    def fit(cls, table: Floats, answers: Array, deepest: int, smallest_leaf: int) -> "Splits":
        from sklearn.tree import DecisionTreeClassifier  # it takes seconds to import

        learner = DecisionTreeClassifier(
            criterion="entropy", max_depth=deepest, min_samples_leaf=smallest_leaf, random_state=0
        )
        nodes = learner.fit(table, answers).tree_
        return cls(
            *map(np.array, (nodes.feature, nodes.threshold, nodes.children_left, nodes.children_right))
        )

    def leaves(self, table: Floats) -> Ints:
        """The node that each row ends in."""
        node = np.zeros(len(table), int)
        while len(rows := np.flatnonzero(self.below[node] >= 0)):
            at = node[rows]
            low = table[rows, self.column[at]] <= self.threshold[at]
            node[rows] = np.where(low, self.below[at], self.above[at])
        return node
