"""The running count of the votes for one class."""

import numpy as np

from bootstrap.arrays import Floats, Ints, locate
from bootstrap.language.runs import NO_TOKENS
from bootstrap.rules.phrases import key_of, runs_of

NOBODY = np.iinfo(np.int64).max


class Votes:
    def __init__(self) -> None:
        self._keys, self._totals, self._backers = NO_TOKENS, np.zeros(0), NO_TOKENS

    def add(self, start: Ints, end: Ints, weights: Floats, rule: int) -> None:
        """A rule votes once for a run, in however many ways it matches."""
        keys, first = np.unique(key_of(start, end), return_index=True)
        if len(new := keys[locate(keys, self._keys) < 0]):
            places = np.searchsorted(self._keys, new)
            self._keys = np.insert(self._keys, places, new)
            self._totals = np.insert(self._totals, places, 0)
            self._backers = np.insert(self._backers, places, NOBODY)
        at = np.searchsorted(self._keys, keys)
        self._totals[at] += weights[first]
        backed = at[weights[first] > 0]
        self._backers[backed] = np.minimum(self._backers[backed], rule)

    def winners(self) -> tuple[Ints, Ints, Floats, Ints]:
        """The runs whose votes sum to more than zero, those sums, and the first rule that voted for each."""
        won = self._totals > 0
        return *runs_of(self._keys[won]), self._totals[won], self._backers[won]
