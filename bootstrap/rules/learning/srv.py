"""SRV (Freitag 1998): relational rules, a rote learner and naive Bayes vote on every candidate."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, ranges
from bootstrap.regression import fit_logistic
from bootstrap.rules.learning.grid import global_rules
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.table import Table, count
from bootstrap.rules.learning.views import RELATIONS, SYNTAX, surface, views
from bootstrap.rules.learning.wording import pattern_of
from bootstrap.task.rules.syntax import Test
from bootstrap.task.rules.writing import comment, listed, named

BAYES = views(
    """is=@name is=@entity every.case every.entity length first.shape last.shape first.lower last.lower
    before.lower before.case first.line after.lower after.case"""
)
INNER_WORDS = 20  # the commonest within the examples, for tests such as some.lower=hall
SMOOTHING = 2.0  # imagined examples, which are spread as the candidates are
STEP = 0.5  # to which naive Bayes's votes are rounded, so that one rule serves many values
VOTE = 5.0  # in log odds, of a rule or a remembered phrase whose confidence is one
LEAST_BIAS = -1.0  # a candidate that nothing speaks for is not elected


def spans(lesson: Lesson) -> Iterator[str]:
    vote = f"vote {named(lesson.name)}"
    inner = Counter(lesson.board.tokens.lower.take(ranges(*lesson.marked.runs)[1])).most_common(INNER_WORDS)
    some = (Test(("some",), "lower", (word,)) for word, _ in inner)
    table = lesson.table((*surface(lesson.board.task), *SYNTAX, *RELATIONS, *some))
    yield comment("The relational rules.")
    for found in global_rules(table):
        yield f"{found.pattern} => {vote} {VOTE * found.confidence:.2f}"
    yield comment("The rote learner.")
    for chance, phrases in lesson.by_rote(np.ones(len(lesson.marked), bool)):
        yield listed(phrases, f"{vote} {VOTE * chance:.2f}")
    yield comment("Naive Bayes.")
    for tests, weight in _bayes(lesson.table(BAYES)):
        yield f"{pattern_of(table.name, tests)} => {vote} {weight:.2f}"
    yield "=> elect"


def _bayes(table: Table) -> Iterator[tuple[tuple[Test, ...], float]]:
    """Its log odds are far too sure, so a logistic regression scales them."""
    examples, candidates = len(table.examples), len(table.phrases)
    if not 0 < examples < candidates:
        yield (), 1.0 if examples else LEAST_BIAS
        return
    groups = defaultdict(list)
    for view, column in zip(table.views, table.described.T, strict=True):
        # Values that too few examples have are pooled, and the others' weights are counted from theirs.
        ratios, rest = {}, np.array([examples, candidates])
        for test in table.listed(np.unique(column)):
            counts = np.array([count(table.bits(test) & table.good), count(table.bits(test))])
            ratios[test], rest = _lift(counts, candidates), rest - counts
        floor = _lift(rest, candidates) if rest[1] else min(ratios.values())
        for test, ratio in ratios.items():
            if weight := STEP * round((ratio - floor) / STEP):
                groups[view, test.negated, test.values == ("",), weight].append(test)
    weights = {
        replace(tests[0], values=tuple(test.values[0] for test in tests)): key[-1]
        for key, tests in groups.items()
    }
    odds = sum(
        (weight * table.examiner.holds(test) for test, weight in weights.items()), np.zeros(candidates)
    )
    slope, bias = _scale(odds, np.isin(np.arange(candidates), table.examples))
    yield (), min(bias, LEAST_BIAS)
    yield from (((test,), slope * weight) for test, weight in weights.items())


def _lift(counts: Ints, candidates: int) -> float:
    """The log of how much commoner a value is in examples than in candidates, give or take a constant."""
    return float(np.log1p(counts[0] * candidates / (SMOOTHING * counts[1])))


def _scale(odds: Floats, right: Bools) -> tuple[float, float]:
    levels, counts = np.unique(np.column_stack([odds, right]), axis=0, return_counts=True)
    mean, spread = odds.mean(), odds.std() + 1
    fitted = fit_logistic([(levels[:, :1] - mean) / spread], levels[:, 1] > 0, 0.1, counts.astype(float))
    bias, one = fitted([(np.array([[0.0], [1.0]]) - mean) / spread])
    return float(one - bias), float(bias)
