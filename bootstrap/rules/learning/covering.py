"""The covering loop and the error estimate, which every learner shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bootstrap.arrays import Bools

LEAST_CONFIDENCE = 0.3  # about half the F1 that is usual, which is where F1 is highest
LEAST_EXAMPLES = 2  # that a rule must cover, unless it only lists phrases
TOLERANCE = 0.2  # the share of errors up to which bottom-up learners go on generalising
TEST_COST = 0.5  # imagined errors for each test, since a long search finds rules that fit by chance
MOST_RULES = 300  # for a class or an event
PATIENCE = 60  # examples in a row whose rules are not worth keeping


def confidence(right: Any, wrong: Any, size: int = 0) -> Any:
    """One less WHISK's Laplacian error, (e + 1) / (n + 1). It takes numbers or arrays."""
    return right / (right + wrong + 1 + TEST_COST * size)


@dataclass(frozen=True)
class Found:
    """A rule's left side, and how it does on the examples."""

    pattern: str
    hits: Bools  # by example
    right: int
    wrong: int
    size: int
    condition: str = ""  # what follows its action

    @property
    def confidence(self) -> float:
        return float(confidence(self.right, self.wrong, self.size))

    @property
    def tolerable(self) -> bool:
        return self.wrong <= TOLERANCE * (self.right + self.wrong)

    def rule(self, action: str) -> str:
        return f"{self.pattern} => {action} {min(self.confidence, 0.99):.2f}{self.condition}"


Strategy = Callable[[int, Bools], Found | None]  # from a seed example, and those that no rule covers yet


def cover(examples: int, propose: Strategy) -> list[Found]:
    """Grow a rule from each example that is still uncovered. The surest rules come first."""
    rules: list[Found] = []
    uncovered, failures = np.ones(examples, bool), 0
    for seed in range(examples):
        if not uncovered[seed]:
            continue
        found = propose(seed, uncovered)
        if found and _worth_keeping(found, uncovered):
            rules.append(found)
            uncovered, failures = uncovered & ~found.hits, 0
        elif found:
            failures += 1
        if failures == PATIENCE or len(rules) == MOST_RULES:
            break
    return list(_needed(sorted(rules, key=lambda rule: -rule.confidence), examples))


def _worth_keeping(found: Found, uncovered: Bools) -> bool:
    new = (found.hits & uncovered).sum()
    return bool(
        found.right >= LEAST_EXAMPLES
        and found.confidence >= LEAST_CONFIDENCE
        and new > LEAST_CONFIDENCE * (new + found.wrong)
    )


def _needed(rules: Sequence[Found], examples: int) -> Iterator[Found]:
    """Less those that surer rules have made idle."""
    covered = np.zeros(examples, bool)
    for rule in rules:
        if (rule.hits & ~covered).any():
            covered |= rule.hits
            yield rule
