"""A user of the workbench who turns the spans on the screen into the gold ones, and the actions that it takes."""

from collections.abc import Iterator

from benchmarks.data import Record
from bootstrap.overruling.spans import coincide, displaces, holds
from bootstrap.results import Span
from bootstrap.workbench.repeats import repeats

Spans = frozenset[Span]


def spans_of(document: Record) -> Spans:
    return frozenset(Span(span["start"], span["end"], span["label"]) for span in document["spans"])


def single_actions(shown: Spans, gold: Spans) -> int:
    """One to mark, relabel or resize each missing span, and one to delete each wrong span that is then left."""
    missing = gold - shown
    left = (
        one
        for one in shown - gold
        if not any(_overlap(span, one) and displaces(span, one) for span in missing)
    )
    return len(missing) + sum(1 for _ in left)


def actions(text: str, shown: Spans, gold: Spans) -> int:
    """The same, but all equal strings of the document are marked or deleted at once wherever that saves actions."""
    taken = 0
    while True:
        left = single_actions(shown, gold)
        best = min(_at_once(text, shown, gold), key=lambda after: single_actions(after, gold), default=shown)
        if 1 + single_actions(best, gold) >= left:
            return taken + left
        shown, taken = best, taken + 1


def _at_once(text: str, shown: Spans, gold: Spans) -> Iterator[Spans]:
    """What each such action would leave. Strings inside a longer span, or across a right one, are not marked."""
    for span in sorted(shown ^ gold, key=lambda one: (one.start, one.end, one.label)):
        equal = {Span(*extent, span.label) for extent in repeats(text, span.start, span.end)}
        if span in shown:
            yield shown - equal
            continue
        touched = [(one, other) for one in equal for other in shown if _overlap(one, other)]
        crowded = {
            one for one, other in touched if holds(other, one) or (other in gold and not coincide(one, other))
        }
        gone = {other for one, other in touched if one not in crowded}
        yield (shown - gone) | (equal - crowded)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
