"""Queues whose order is fixed in advance. They need no model."""

from collections.abc import Iterable, Iterator

from bootstrap.judgments import Judgments, Question, cost
from bootstrap.store.audits import Audit

RESULTS_TO_REJECTED = 2  # how an audit's cost is shared between its samples


class Listed:
    """Asks in the order given, passing over what costs more than is left."""

    settled = False

    def __init__(self, questions: Iterable[Question]) -> None:
        self._questions = list(questions)

    def next(self, judgments: Judgments, budget: int | None) -> Question | None:
        return next((q for q in self._questions if is_open(q, judgments) and _fits(q, budget)), None)


class Sampled:
    """Asks an audit's two samples in turn. To pass over a dear template would favour the small ones."""

    settled = False

    def __init__(self, audit: Audit) -> None:
        self._samples = ((audit.results, RESULTS_TO_REJECTED), (audit.rejected, 1))

    def next(self, judgments: Judgments, budget: int | None) -> Question | None:
        heads = sorted(self._heads(judgments), key=lambda head: head[0])
        return next((question for _, question in heads if _fits(question, budget)), None)

    def _heads(self, judgments: Judgments) -> Iterator[tuple[float, Question]]:
        for sample, share in self._samples:
            spent = 0
            for question in dict.fromkeys(sample.questions):
                if is_open(question, judgments):
                    yield spent / share, question
                    break
                spent += cost(question)


def is_open(question: Question, judgments: Judgments) -> bool:
    return question not in judgments.answers and question not in judgments.skipped


def _fits(question: Question, budget: int | None) -> bool:
    return budget is None or cost(question) <= budget
