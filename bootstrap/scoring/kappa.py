"""Cohen's kappa: how far two raters agree beyond what their habits alone would give."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bootstrap.scoring.tally import share

Rating = TypeVar("Rating", bound=Hashable)


@dataclass(frozen=True)
class Ratings(Generic[Rating]):
    pairs: Mapping[tuple[Rating, Rating], int]  # how many items got each first and second rating

    @property
    def items(self) -> int:
        return sum(self.pairs.values())

    @property
    def agreed(self) -> int:
        return sum(count for (first, second), count in self.pairs.items() if first == second)

    @property
    def observed(self) -> float:
        return share(self.agreed, self.items)

    @property
    def kappa(self) -> float | None:
        """None where both gave every item one and the same rating, since chance explains all of that."""
        firsts, seconds = Counter[Rating](), Counter[Rating]()
        for (first, second), count in self.pairs.items():
            firsts[first] += count
            seconds[second] += count
        items, chance = self.items, sum(firsts[rating] * seconds[rating] for rating in firsts)
        return (items * self.agreed - chance) / (items**2 - chance) if chance < items**2 else None

    def split_by(self, test: Callable[[Rating], bool]) -> "Ratings[bool]":
        """The same items, rated only by whether they pass the test."""
        pairs = Counter[tuple[bool, bool]]()
        for (first, second), count in self.pairs.items():
            pairs[test(first), test(second)] += count
        return Ratings(pairs)

    def to_json(self) -> dict[str, Any]:
        return {"items": self.items, "observed": self.observed, "kappa": self.kappa}
