"""Write a conjunction of tests as a pattern that reads from left to right."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bootstrap.language.tokens import Tokens
from bootstrap.task.rules.syntax import Test
from bootstrap.task.rules.writing import named, quoted, spelled

BARE_WORD = re.compile(r"[^\W\d_]+")
EDGES = {"before": "^", "after": "$"}


def pattern_of(name: str, tests: Sequence[Test]) -> str:
    """For a phrase of the class `name`. Tests on its neighbours become tokens beside it."""
    beside = [test for test in tests if _stands_beside(test)]
    bracket = f"[{' '.join([named(name), *(spelled(test) for test in tests if test not in beside)])}]"
    before, after = (_side(side, [test for test in beside if test.path[0] == side]) for side in EDGES)
    return " ".join([*before[::-1], f"<{bracket}>", *after]) if beside else bracket


def word_at(tokens: Tokens, at: int, as_spelled: bool = False) -> str:
    """A pattern for any form of this word. It is quoted as it stands if it could be read as anything else."""
    word = (tokens.lower if as_spelled else tokens.lemma)[at]
    return word if BARE_WORD.fullmatch(word) else quoted(tokens.lower[at])


def _stands_beside(test: Test) -> bool:
    """A negated test holds at the edge of a line too, where there is no token to write."""
    neighbour = any(set(test.path) == {side} for side in EDGES)
    edge = test.values == ("",) and len(test.path) == 1
    return neighbour and not (test.negated or test.weight) and (edge or all(test.values))


def _side(side: str, tests: Sequence[Test]) -> list[str]:
    if any(test.values == ("",) for test in tests):
        return [EDGES[side]]
    reach = max((len(test.path) for test in tests), default=0)
    return [
        _token([replace(test, path=()) for test in tests if len(test.path) == distance])
        for distance in range(1, reach + 1)
    ]


def _token(tests: Sequence[Test]) -> str:
    if len(tests) == 1 and tests[0].attribute == "lower" and len(tests[0].values) == 1:
        return quoted(tests[0].values[0])
    return f"[{' '.join(map(spelled, tests))}]"
