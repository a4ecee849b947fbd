"""Where two sides differ, each with enough of the text to decide who is right."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from bootstrap.analysis.opinions import Claim
from bootstrap.excerpts import text_after, text_before, unwrapped
from bootstrap.results import Extent, Span
from bootstrap.scoring import spans, templates
from bootstrap.scoring.layers import Layers

REACH = 40  # characters on either side
OPENING = 120  # characters by which to know a document


@dataclass(frozen=True)
class Version:
    """What one side says, and of which words. Both sides' excerpts cover the same stretch of text."""

    says: str | None  # a class, a slot or an answer; None where this side has nothing
    start: int | None = None
    end: int | None = None
    left: str = ""
    text: str = ""
    right: str = ""


@dataclass(frozen=True)
class Difference:
    layer: str  # "labels", "spans", "templates", or a kind of question
    kind: str  # "missing" from the second, "spurious" in it, "other class", "other extent" or "other answer"
    document: str | None
    first: Version
    second: Version

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def of_spans(first: Layers, second: Layers, text: str) -> Iterator[Difference]:
    for kind, *pair in spans.mismatches(first.spans or (), second.spans or ()):
        both = [span for span in pair if isinstance(span, Span)]
        stretch = min(span.start for span in both), max(span.end for span in both)
        one, other = (
            _version(span.label, text, (span.start, span.end), stretch)
            if isinstance(span, Span)
            else _version(None, text, stretch, stretch)
            for span in pair
        )
        yield Difference("spans", kind, first.id, one, other)


def of_templates(first: Layers, second: Layers) -> Iterator[Difference]:
    for kind, says, names in templates.mismatches(first.templates or (), second.templates or ()):
        some, none = Version(says, text=unwrapped(names)), Version(None)
        yield Difference("templates", kind, first.id, *((some, none) if kind == "missing" else (none, some)))


def of_claim(claim: Claim, first: bool, text: str) -> Difference:
    """The first side answered `first`, and the second the opposite."""
    labelled = claim.kind == "document"
    # Of two mentions, the later is shown in its context and the earlier is quoted.
    about = f"the same as “{unwrapped(text[slice(*claim.extents[0])])}”" if claim.extents[1:] else claim.about

    def version(yes: bool) -> Version:
        says = ("relevant" if yes else "irrelevant") if labelled else f"{'yes' if yes else 'no'} to {about}"
        if claim.extents:
            return _version(says, text, claim.extents[-1], claim.extents[-1])
        return Version(says, right=text_after(text, 0, OPENING).strip())

    layer = "labels" if labelled else claim.kind
    return Difference(layer, "other answer", claim.document or None, version(first), version(not first))


def _version(says: str | None, text: str, extent: Extent, stretch: Extent) -> Version:
    start, end = extent
    left = text_before(text, stretch[0], REACH) + unwrapped(text[stretch[0] : start])
    right = unwrapped(text[end : stretch[1]]) + text_after(text, stretch[1], REACH)
    return Version(says, start, end, left, unwrapped(text[start:end]), right)
