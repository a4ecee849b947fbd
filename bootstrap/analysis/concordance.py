"""Keyword in context: each match of a query, with the text on either side."""

import heapq
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bootstrap.analysis.choices import check_choice, check_limit
from bootstrap.analysis.matches import Matches
from bootstrap.analysis.queries import KINDS, Finder
from bootstrap.errors import BootstrapError
from bootstrap.excerpts import text_after, text_before, unwrapped
from bootstrap.language.terms import WORD
from bootstrap.store.documents import storable

_WORD = re.compile(WORD)


@dataclass(frozen=True)
class Line:
    """`start` and `end` point into the document. The three texts have their line breaks undone."""

    document: str
    start: int
    end: int
    left: str
    match: str
    right: str
    class_name: str | None = None  # of a span, as is `confidence`
    confidence: float | None = None

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if value is not None}
        return {name.removesuffix("_name"): value for name, value in fields.items()}


@dataclass(frozen=True)
class Concordance:
    by: str  # what the query was taken for: "words", "class" or "pattern"
    total: int  # matches, whatever the limit
    documents: int  # that have a match
    lines: tuple[Line, ...]


def _words(text: str, step: int = 1) -> tuple[bool, list[str]]:
    """Decomposed, so that "é" sorts beside "e". A text with no words comes last."""
    words = _WORD.findall(unicodedata.normalize("NFKD", text.casefold()))
    return not words, words[::step]


ORDERS: dict[str, Callable[[Line], Any]] = {
    "left": lambda line: _words(line.left, -1),
    "match": lambda line: (_words(line.match), _words(line.right)),
    "right": lambda line: _words(line.right),
}


def search(
    finder: Finder, query: str, by: str | None, sort: str | None, limit: int | None, width: int
) -> Concordance:
    """All matches are sorted before the limit applies. Unsorted, they are in the order of the corpus."""
    check_choice("the kind of query", by, KINDS)
    check_choice("sorting", sort, ORDERS)
    check_limit(limit)
    if width < 1:
        raise BootstrapError(f"The context's width is {width}. Give 1 or more characters.")
    if not finder.corpus.count():
        raise BootstrapError("The project has no documents to search. Store some with `bootstrap add PATH`.")
    query = storable(query).strip()
    by = by or finder.kind_of(query)
    if finder.marked_by and by != "class":
        raise BootstrapError(f"{query!r} is not a class, so it has no mark-up to choose. Use --by class.")
    matches = KINDS[by](finder, query)
    lines, count = _lines(matches, width), matches.total if limit is None else min(limit, matches.total)
    chosen = heapq.nsmallest(count, lines, ORDERS[sort]) if sort else islice(lines, count)
    return Concordance(by, matches.total, matches.documents, tuple(chosen))


def _lines(matches: Matches, width: int) -> Iterator[Line]:
    for document, some in matches.found:
        text = document.text
        for start, end, class_name, confidence in some:
            left, right = text_before(text, start, width), text_after(text, end, width)
            yield Line(
                document.id, start, end, left, unwrapped(text[start:end]), right, class_name, confidence
            )
