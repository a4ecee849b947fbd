"""The default for marked-up text: a CRF and a network, which share each class with the bootstrapped tagger."""

from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Floats, number
from bootstrap.evidence import Marks
from bootstrap.language.columns import average, combine, incidence
from bootstrap.language.index import Index
from bootstrap.tagging.features import Sample
from bootstrap.tagging.lesson import Lesson, folds_of, within
from bootstrap.tagging.linear import LogLinear, crf
from bootstrap.tagging.network import Network

NETWORK_SHARE, NETWORK_MARKS = 0.4, 300  # the most that it gets, and the marks at which it gets half of that
LEAST_TAGGED = 0.5  # the chance of any span that the bootstrapped tagger chose
MOST_TRIED = 4000  # tokens on which the shares are measured
GROWTH = 0.3  # the power by which a share falls with the marked text beyond those tokens
POOLED = 0.5  # of the evidence for a class's share, which comes from all classes
EVEN_MARKS = 50  # with so many marks of a class, the two are expected to deserve even shares
EXPECTATION = 3.0  # the weight of that expectation, in spans on which the two disagree
REPEAT_SHARE = 0.5  # of a span's chance, which comes from all uses of its phrase in its document


@dataclass(frozen=True)
class Ensemble:
    crf: LogLinear
    network: Network
    network_share: float

    @classmethod
    def fit(cls, lesson: Lesson) -> "Ensemble":
        marks = len(lesson.marks)
        return cls(crf(lesson), Network.fit(lesson), NETWORK_SHARE * marks / (marks + NETWORK_MARKS))

    @property
    def transitions(self) -> Floats:
        return (1 - self.network_share) * self.crf.transitions

    def scores(self, sample: Sample) -> Floats:
        share = self.network_share
        return (1 - share) * self.crf.scores(sample) + share * self.network.scores(sample)


def shares_of(lesson: Lesson, bootstrapped: Marks) -> Floats:
    """By class, the bootstrapped tagger's share in the mix that errs least on text that neither has seen.

    `bootstrapped` are its held-out choices, as rows of the lesson. It keeps a class that has no marks.
    """
    starts = lesson.sample.starts
    rows = np.arange(min(np.flatnonzero(starts[MOST_TRIED:]) + MOST_TRIED, default=len(starts)))
    tried, folds = lesson[rows], folds_of(starts[rows])
    marks = np.bincount(lesson.marks.label, minlength=lesson.classes)
    expected = EVEN_MARKS / (EVEN_MARKS + marks)
    if len(folds) == 1:
        return expected
    held_out = []
    for fold in folds:
        model, sample = crf(tried[np.setdiff1d(rows, fold)]), tried.sample[fold]
        held_out.append(
            sample.chains.posterior(model.scores(sample), model.transitions).spans().shifted(fold[0])
        )
    spans, table = _side_by_side(Marks.joined(held_out), _tagged(within(bootstrapped, rows)), tried.marks)
    ours, theirs, truth = table.T
    gain, gap = (
        np.bincount(spans.label, (other - ours) * (theirs - ours), lesson.classes)
        for other in (truth, theirs)
    )
    gain, gap = (part + POOLED * (part.mean() - part) for part in (gain, gap))
    gain *= (len(rows) / len(starts)) ** GROWTH
    return np.where(marks, np.clip((gain + EXPECTATION * expected) / (gap + EXPECTATION), 0, 1), 1)


def mixed(index: Index, learned: Marks, bootstrapped: Marks, shares: Floats) -> Marks:
    spans, table = _side_by_side(_consistent(index, learned, len(shares)), _tagged(bootstrapped))
    share = shares[spans.label]
    return replace(spans, confidence=(1 - share) * table[:, 0] + share * table[:, 1])


def _consistent(index: Index, spans: Marks, classes: int) -> Marks:
    """A phrase tends to keep its class throughout a document."""
    _, first, run = np.unique(combine("run", spans.start, spans.end), return_index=True, return_inverse=True)
    start, end = spans.start[first], spans.end[first]
    chances = incidence(run, spans.label, (len(first), classes), spans.confidence).toarray()
    phrase = number(combine("in", index.tokens.document[start], index.spelling.keys(start, end)))
    chances += REPEAT_SHARE * ((average(phrase, phrase.max(initial=-1) + 1) @ chances)[phrase] - chances)
    run, label = np.nonzero(chances)
    return Marks(start[run], end[run], label, chances[run, label])


def _tagged(marks: Marks) -> Marks:
    return replace(marks, confidence=np.maximum(marks.confidence, LEAST_TAGGED))


def _side_by_side(*sources: Marks) -> tuple[Marks, Floats]:
    """The distinct spans of any source, and span by source: its chance there."""
    spans = Marks.joined(sources)
    edges = np.column_stack([spans.start, spans.end, spans.label])
    _, first, span = np.unique(edges, axis=0, return_index=True, return_inverse=True)
    source = np.repeat(np.arange(len(sources)), [len(some) for some in sources])
    return spans[first], incidence(span, source, (len(first), len(sources)), spans.confidence).toarray()
