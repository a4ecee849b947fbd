"""Scores for spans, which must have the gold's exact offsets and class."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bootstrap.document import Passage
from bootstrap.results import Span
from bootstrap.scoring.layers import Layers
from bootstrap.scoring.tally import Tally


@dataclass(frozen=True)
class SpanScores:
    classes: Mapping[str, Tally]

    @property
    def total(self) -> Tally:
        return sum(self.classes.values(), Tally())

    def to_json(self) -> dict[str, Any]:
        return {**self.total.to_json(), "classes": {name: t.to_json() for name, t in self.classes.items()}}


def score_spans(pairs: Sequence[tuple[Layers, Layers]]) -> SpanScores:
    gold = _by_class(gold for gold, _ in pairs)
    predicted = _by_class(predicted for _, predicted in pairs)
    return SpanScores({name: Tally.of_sets(gold[name], predicted[name]) for name in sorted(gold | predicted)})


def _by_class(documents: Iterable[Layers]) -> defaultdict[str, set[Passage]]:
    passages = defaultdict(set)
    for document in documents:
        for span in document.spans or ():
            passages[span.label].add(Passage(document.id, span.start, span.end))
    return passages


def mismatches(gold: Iterable[Span], predicted: Iterable[Span]) -> list[tuple[str, Span | None, Span | None]]:
    """Each span that only one side has, in reading order: the kind of difference, the gold's and the predicted.

    Two that overlap are one difference. Those of one extent are paired first, then those of one class.
    """
    keys, guesses = ({Span(s.start, s.end, s.label) for s in side} for side in (gold, predicted))
    keys, guesses = keys - guesses, guesses - keys
    found: list[tuple[str, Span | None, Span | None]] = []
    for key, guess in sorted(_overlapping(keys, guesses), key=_closeness):
        if key in keys and guess in guesses:
            keys.remove(key)
            guesses.remove(guess)
            found.append(("other extent" if key.label == guess.label else "other class", key, guess))
    found += [*(("missing", key, None) for key in keys), *(("spurious", None, guess) for guess in guesses)]
    return sorted(found, key=lambda one: [_order(span) for span in one[1:] if span])


def _overlapping(keys: set[Span], guesses: set[Span]) -> Iterator[tuple[Span, Span]]:
    reaching: list[Span] = []
    for span in sorted(keys | guesses, key=_order):
        reaching = [other for other in reaching if other.end > span.start]
        for other in reaching:
            if (span in keys) != (other in keys):
                yield (span, other) if span in keys else (other, span)
        reaching.append(span)


def _closeness(pair: tuple[Span, Span]) -> tuple[bool, bool, int]:
    key, guess = pair
    shared = min(key.end, guess.end) - max(key.start, guess.start)
    return (key.start, key.end) != (guess.start, guess.end), key.label != guess.label, -shared


def _order(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label
