"""What answers about single spans do to the model's spans, and what they say of phrases."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from bootstrap.document import Document
from bootstrap.judgments import Answer, Judgments, PhraseQuestion, SpanQuestion
from bootstrap.results import Result, Span
from bootstrap.task.spec import Task

REFUSALS = 2  # deletions that rule a phrase out; one may be only about its place, as with "Washington"


class Spans:
    """Spans in reading order, which may overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.all = tuple(sorted(spans, key=lambda span: (span.start, -span.end, span.label)))
        self._starts = [span.start for span in self.all]
        self._reach = list(accumulate((span.end for span in self.all), max))

    def touching(self, other: Span) -> list[Span]:
        near = self.all[bisect_right(self._reach, other.start) : bisect_left(self._starts, other.end)]
        return [span for span in near if span.end > other.start]


def holds(outer: Span, inner: Span) -> bool:
    """Whether `inner` lies within `outer`, and is shorter."""
    return outer.start <= inner.start and inner.end <= outer.end and not coincide(outer, inner)


def coincide(one: Span, other: Span) -> bool:
    return (one.start, one.end) == (other.start, other.end)


def displaces(own: Span, guess: Span) -> bool:
    """Of two that overlap, the guess stays only around a span of another class, as in "Ruiz Foundation"."""
    return own.label == guess.label or not holds(guess, own)


def spans_of(guessed: Result, judgments: Judgments) -> tuple[Span, ...]:
    id = guessed.document.id
    if id in judgments.spans:
        return judgments.spans[id]
    said = {
        q.span: a.yes for q, a in judgments.by_document.get(id, {}).items() if isinstance(q, SpanQuestion)
    }
    if not said:
        return guessed.spans
    own = Spans(span for span, yes in said.items() if yes)
    kept = (
        guess
        for guess in guessed.spans
        if Span(guess.start, guess.end, guess.label) not in said
        and not any(displaces(span, guess) for span in own.touching(guess))
    )
    return Spans([*own.all, *kept]).all


def implied_phrases(
    judgments: Judgments, documents: Sequence[Document], task: Task
) -> list[tuple[PhraseQuestion, Answer]]:
    """A phrase is of a class if it was marked so, and is not if it is no seed and was only ever deleted.

    A span that gave way to one with other edges was not deleted, and an answer about the phrase itself stands.
    """
    texts = {document.id: document.text for document in documents}
    said = {question: yes for question, yes in judgments.single_spans.items() if question.document in texts}
    if not said:
        return []

    def phrase(id: str, span: Span) -> PhraseQuestion:
        return PhraseQuestion(" ".join(texts[id][span.start : span.end].split()), span.label)

    def folded(question: PhraseQuestion) -> PhraseQuestion:
        return PhraseQuestion(question.phrase.casefold(), question.class_name)

    own = defaultdict(list, {id: list(spans) for id, spans in judgments.spans.items() if id in texts})
    for question in filter(said.get, said):
        own[question.document].append(question.span)
    marked = {folded(phrase(id, span)) for id, spans in own.items() for span in spans}
    marked |= {folded(PhraseQuestion(seed.phrase, name)) for name in task.seeds for seed in task.seeds[name]}
    near = {id: Spans(own[id]) for id in {question.document for question in said}}
    deleted = [
        phrase(q.document, q.span)
        for q, yes in said.items()
        if not (yes or any(span.label == q.class_name for span in near[q.document].touching(q.span)))
    ]
    times = Counter(map(folded, deleted))
    implied = {one: False for one in deleted if times[folded(one)] >= REFUSALS and folded(one) not in marked}
    implied |= {phrase(q.document, q.span): True for q, yes in said.items() if yes}
    asked = {folded(question) for question in judgments.answers if isinstance(question, PhraseQuestion)}
    return [(one, Answer(yes)) for one, yes in implied.items() if one.phrase and folded(one) not in asked]
