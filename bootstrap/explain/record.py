"""What the latest run recorded, and what the user has said. Of the texts, only those quoted are read."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from unicodedata import normalize

from bootstrap.document import Passage
from bootstrap.excerpts import quoted
from bootstrap.explain.explanation import SHOWN, Example
from bootstrap.findings import RankedPattern
from bootstrap.judgments import Question
from bootstrap.store.snapshot import Snapshot
from bootstrap.task.config import RULES_FOLDER


@lru_cache(maxsize=1 << 16)
def key_of(name: str) -> str:
    """Names are matched whatever their case, hyphens and line breaks."""
    return re.sub(r"[\s-]+", " ", normalize("NFKC", name).casefold()).strip()


def is_rule(pattern: RankedPattern) -> bool:
    return " => " in pattern.pattern or pattern.method.startswith(f"{RULES_FOLDER}/")


class Record:
    def __init__(self, store: Snapshot) -> None:
        self.store = store
        self.findings, self.answers = store.findings(), store.judgments().answers
        self.fillers, self.ruled = store.fillers(), store.ruled_spans()
        self._judged = {judgment.subject: judgment for judgment in store.in_force()}
        self._rules = {one.pattern: one for one in self.findings.patterns if is_rule(one)}

    def answer(self, question: Question, yes: str = "yes", no: str = "no") -> str:
        """With who gave it and when, or nothing."""
        if question not in self.answers:
            return ""
        judgment = self._judged[question]
        return f"{yes if self.answers[question].yes else no} ({judgment.who}, {judgment.when[:10]})"

    def cited(self, pattern: str) -> str:
        """A rule, with its file and line or its learner."""
        return f"{pattern} ({self._rules[pattern].method})" if pattern in self._rules else pattern

    def examples(self, passages: Iterable[Passage]) -> tuple[Example, ...]:
        return tuple(
            Example(one.document, *quoted(self.store.document(one.document).text, (one.start, one.end)))
            for one in islice(dict.fromkeys(passages), SHOWN)
        )
