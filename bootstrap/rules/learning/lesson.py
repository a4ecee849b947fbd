"""What a learner has to go on for one class: its marked phrases, and the candidates that look like them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Ints, ranges
from bootstrap.rules import actions
from bootstrap.rules.board import Board
from bootstrap.rules.learning.covering import LEAST_CONFIDENCE, Found, confidence
from bootstrap.rules.learning.table import Table
from bootstrap.rules.learning.views import Views
from bootstrap.rules.phrases import Phrases
from bootstrap.task.rules.parsing import parse_rules
from bootstrap.task.rules.syntax import HIDDEN, Rule
from bootstrap.task.rules.writing import listed, named, values_of
from bootstrap.task.spec import RuleFile

ODD = 0.005  # the share of examples that a value must pass to be allowed in a candidate
LONGEST = 12  # tokens in a candidate


def rules_of(text: str) -> tuple[Rule, ...]:
    return parse_rules(RuleFile("a learned rule,", text))


@dataclass(frozen=True)
class Lesson:
    """The board's text is marked completely: what is not in `marked` is not of the class."""

    board: Board
    name: str
    marked: Phrases

    @property
    def creation(self) -> str:
        return f"create {named(self.name)}"

    def propose(self) -> str:
        """Make the candidates, and give the rule that did: runs that start, go on and end as the examples do."""
        start, end = self.marked.runs
        longest = min(int(np.quantile(end - start, 1 - ODD, method="higher")), LONGEST)
        first, last = self._like(start), self._like(end - 1)
        pattern = first
        if longest > 1:
            inner = ranges(start + 1, np.maximum(start + 1, end - 1))[1]
            middle = f"{self._like(inner)}{{0,{longest - 2}}}\n    " if longest > 2 else ""
            pattern += f"\n    ({middle}{last}){'?' * int((end - start == 1).any())}\n   "
        text = f"{pattern} => propose {named(HIDDEN + self.name)}"
        actions.apply(self.board, *rules_of(text))
        return text

    def table(self, views: Views) -> Table:
        candidates = self.board.hidden[HIDDEN + self.name]
        return Table(self.board, HIDDEN + self.name, candidates, self.marked.has(*candidates.runs), views)

    def written(self, table: Table, rules: Sequence[Found]) -> Iterator[str]:
        """The rules, and then a list of the marked phrases that they miss."""
        covered = np.zeros(len(table.examples), bool)
        for found in rules:
            covered |= found.hits
            yield found.rule(self.creation)
        for chance, phrases in self.by_rote(~table.phrases[table.examples[covered]].has(*self.marked.runs)):
            yield listed(phrases, f"{self.creation} {chance:.1f}")

    def by_rote(self, wanted: Bools) -> list[tuple[float, list[str]]]:
        """These marked phrases, in groups by how surely their words alone make a mention."""
        groups = defaultdict(list)
        for phrase in sorted(set(self.spellings(self.marked[wanted]))):
            for runs in self.board.text.spellings.find(phrase):
                right = self.marked.has(*runs)
                if (chance := confidence(right.sum(), (~right).sum())) >= LEAST_CONFIDENCE:
                    groups[min(round(float(chance), 1), 0.9)].append(phrase)
        return sorted(groups.items(), reverse=True)

    def spellings(self, phrases: Phrases) -> list[str]:
        tokens = self.board.tokens
        return [
            "".join(" " * (not tokens.glued[at]) + tokens.lower[at] for at in range(start, end)).strip()
            for start, end in zip(phrases.start.tolist(), phrases.end.tolist(), strict=True)
        ]

    def _like(self, tokens: Ints) -> str:
        tests = []
        for attribute in ("pos", "case"):
            counts = Counter(self.board.text.column(attribute).take(tokens))
            usual = [value for value, times in counts.most_common() if times > ODD * len(tokens)]
            tests.append(f"{attribute}={values_of(usual)}")
        return f"[{' '.join(tests)}]"
