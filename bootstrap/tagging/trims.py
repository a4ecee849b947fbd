"""Words that the user marks only in part, as "p.m" of "p.m.", so that output is cut in the same place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bootstrap.language.tokens import Tokens
from bootstrap.results import Extent


class Placed(NamedTuple):
    """A span of the user's, with the tokens that it touches."""

    start: int
    end: int
    label: int
    extent: Extent


@dataclass(frozen=True)
class Trims:
    """By class and word: the characters that are mostly left off a span that it opens, and one that it closes."""

    fronts: tuple[Mapping[str, int], ...]
    backs: tuple[Mapping[str, int], ...]

    @classmethod
    def fit(cls, tokens: Tokens, spans: Iterable[Placed], classes: int) -> "Trims":
        fronts, backs = ([defaultdict[str, list[int]](list) for _ in range(classes)] for _ in range(2))
        for start, end, label, (left, right) in spans:
            whole = tokens.extent(start, end)
            fronts[label][tokens.lower[start]].append(max(left - whole[0], 0))
            backs[label][tokens.lower[end - 1]].append(max(whole[1] - right, 0))
        return cls(tuple(map(_usual, fronts)), tuple(map(_usual, backs)))

    def extent(self, tokens: Tokens, start: int, end: int, label: int) -> Extent:
        whole = tokens.extent(start, end)
        left = whole[0] + self.fronts[label].get(tokens.lower[start], 0)
        right = whole[1] - self.backs[label].get(tokens.lower[end - 1], 0)
        return (left, right) if left < right else whole


def _usual(seen: Mapping[str, list[int]]) -> dict[str, int]:
    """One slip of the mouse is no habit, so a cut must have been made twice."""
    return {
        word: cut
        for word, cuts in sorted(seen.items())
        for cut, times in Counter(cuts).items()
        if cut and times > max(1, len(cuts) / 2)
    }
