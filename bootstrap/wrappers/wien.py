"""Learn WIEN's delimiters (Kushmerick, Weld and Doorenbos 1997) from pages that list only some records."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import unescape
from itertools import islice, pairwise
from statistics import fmean, median

from bootstrap.wrappers.examples import Lesson
from bootstrap.wrappers.finding import PADDING, Finder, shared_start
from bootstrap.wrappers.layouts import TAG, Delimited, DelimitedLayout, shown_in, source_of
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.profiles import Profile

CONTEXT = 100  # characters on each side of a value
MOST_PLACES = 30  # of one value
MOST_LANDMARKS = 25  # tried as the head, and as the tail
REACH = 3_000  # characters in which they are sought
SHARED = 0.8
GAP_SLACK = 3  # the list has ended at a gap so many times the usual one

_LEFT_STARTS = re.compile(r'[<"\n\t]|(?<![\w<"/-])\w|(?<=\w)[^\w>]')
_RIGHT_ENDS = re.compile(r"</?\w+>?|\w+|\n|\t|  |[^\w\s]| $")
_OPENINGS = re.compile(r'<\w+(?:>| class="[\w-]+| )')
_PADDED_START = re.compile(r">((?: |&(?:nbsp|lrm|rlm);)+)$")
_PADDED_END = re.compile(r"(?: |&(?:nbsp|lrm|rlm);)+(?=<)")
_LANDMARKS = re.compile(r"<[^<>]{1,100}>|[^<>\n\d]{4,60}|\n\n")

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class _Sheet:
    page: Page
    text: str


@dataclass(frozen=True, eq=False)
class _Row:
    """An example record, with the places where each value may stand."""

    sheet: _Sheet
    places: dict[str, list[Span]]

    def span(self, name: str) -> Span:
        return self.places[name][0]

    def distance(self, name: str, span: Span) -> int:
        return abs(span[0] - self.span(name)[0]) if name in self.places else 0


def learn_delimiters(
    type: str, lessons: Sequence[Lesson], is_list: bool, head_tail: bool
) -> DelimitedLayout | None:
    """LR, or with `head_tail` HLRT. A field takes one value a record."""
    if not (rows := [row for lesson in lessons for row in _rows(lesson) if row.places]):
        return None
    names = _settle(rows, is_list)
    fields = [_best_pair(name, names[:at], rows) for at, name in enumerate(names)]
    profiles = {
        name: Profile.of([_shown(row.sheet, row.span(name)) for row in rows if name in row.places])
        for name in names
    }
    starts = [(row.sheet, row.span(names[0])[0]) for row in rows if names[0] in row.places]
    sheet, start = starts[0]

    def worth(layout: DelimitedLayout) -> float:
        return sum(_worth(layout, one, rows, profiles)[0] for one in dict.fromkeys(row.sheet for row in rows))

    layouts = sorted(
        _openings(DelimitedLayout(type, tuple(fields), is_list), starts), key=worth, reverse=True
    )
    if not head_tail:
        return layouts[0]
    bounded = []
    for layout in layouts[:2]:
        first, end = _worth(layout, sheet, rows, profiles)[1] or (start, start)
        first = sheet.text.rfind(layout.opening or layout.fields[0].left, 0, first)
        heads = _LANDMARKS.findall(sheet.text, max(first - REACH, 0), first)[::-1]
        layout = max([layout, *(replace(layout, head=head) for head in _first(heads))], key=worth)
        tails = _LANDMARKS.findall(sheet.text, end, end + REACH)
        bounded.append(max([layout, *(replace(layout, tail=tail) for tail in _first(tails))], key=worth))
    return max(bounded, key=worth)


def _openings(layout: DelimitedLayout, starts: Sequence[tuple[_Sheet, int]]) -> Iterator[DelimitedLayout]:
    """Each left delimiter that the first field's examples share, and then each tag that could open a record."""
    lefts = [left for sheet, start in starts[:3] for left in _lefts(sheet.text, 0, start)]
    shared = {left: sum(sheet.text.endswith(left, 0, start) for sheet, start in starts) for left in lefts}
    first, *rest = layout.fields
    options = [
        replace(layout, fields=(replace(first, left=left), *rest))
        for left, count in shared.items()
        if count >= SHARED * max(shared.values())
    ]
    yield from options
    sheet, start = starts[0]
    for tag in (
        _first(_OPENINGS.findall(sheet.text, max(start - REACH, 0), start)[::-1])[:12]
        if layout.repeat
        else ()
    ):
        yield replace(options[0], opening=tag)


def _first(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(texts))[:MOST_LANDMARKS]


def _rows(lesson: Lesson) -> Iterator[_Row]:
    sheet = _Sheet(lesson.given.page, source_of(lesson.given.page))
    visible = sheet.text
    if sheet.page.is_markup:  # blanked out to the same length, so that offsets hold
        visible = TAG.sub(lambda tag: " " * len(tag[0]), visible)
        visible = re.sub(
            r"&#?\w+;", lambda entity: unescape(entity[0]).ljust(len(entity[0]), PADDING), visible
        )
    finders = Finder(visible), Finder(sheet.text)
    for record in lesson.records:
        places = {
            name: _places(sheet, finders, targets[0].text) for name, targets in record.items() if targets
        }
        yield _Row(sheet, {name: found for name, found in places.items() if found})


def _places(sheet: _Sheet, finders: Sequence[Finder], value: str) -> list[Span]:
    for finder in finders:
        spellings = dict.fromkeys([value, value.replace("&", "&amp;")])
        spans = (span for spelling in spellings for span in finder.find(spelling))
        if found := [
            _balanced(sheet.text, *span) for span in spans if not any(map(finder.splits_word, span))
        ]:
            return sorted(set(found))
    return []


def _balanced(text: str, start: int, end: int) -> Span:
    """Take in the other half of a tag that marks up the value's first or last word, and any padding."""
    tags = [tag[0] for tag in TAG.finditer(text, start, end)]
    if tags and not tags[-1].startswith(("</", "<br")) and text.startswith("</", end):
        end = text.find(">", end) + 1 or end
    if tags and tags[0].startswith("</") and text.endswith(">", 0, start):
        start = max(text.rfind("<", 0, start), 0)
    before, after = _PADDED_START.search(text, max(start - 30, 0), start), _PADDED_END.match(text, end)
    return before.start(1) if before else start, after.end() if after else end


def _settle(rows: Sequence[_Row], is_list: bool) -> list[str]:
    """Leave each value the one place whose context is most like the others'. Returns the fields in order."""
    having = {name: [row for row in rows if name in row.places] for row in rows for name in row.places}
    names = sorted(
        having, key=lambda name: (-len(having[name]), fmean(len(r.places[name]) for r in having[name]))
    )
    anchor = names[0]

    def fit(row: _Row, span: Span, name: str, model: tuple[str, str]) -> float:
        left, right = _context(row, span)
        far = row.distance(anchor, span) if name != anchor else 0
        whole = left.lstrip().startswith(">") + right.lstrip().startswith("<")
        shared = sum(math.log1p(len(shared_start(pair))) for pair in zip((left, right), model, strict=True))
        return shared + whole - (1.0 if is_list else 0.1) * math.log1p(far)

    for name in names:
        for row in having[name] if name != anchor else ():
            row.places[name].sort(key=partial(row.distance, anchor))
        first, options = having[name][0], []
        for model in (_context(first, span) for span in first.places[name][:MOST_PLACES]):
            scored = [
                max((fit(row, span, name, model), -span[0], span) for span in row.places[name][:MOST_PLACES])
                for row in having[name]
            ]
            options.append((sum(score for score, *_ in scored), [span for *_, span in scored]))
        for row, span in zip(having[name], max(options, key=lambda option: option[0])[1], strict=True):
            row.places[name] = [span]

    def offset(name: str) -> float:
        return median(
            [r.span(name)[0] - r.span(anchor)[0] for r in having[name] if anchor in r.places] or [0]
        )

    return sorted(names, key=offset)


def _context(row: _Row, span: Span) -> tuple[str, str]:
    """The left one is backwards."""
    text = row.sheet.text
    return text[max(span[0] - CONTEXT, 0) : span[0]][::-1], text[span[1] : span[1] + CONTEXT]


def _best_pair(name: str, earlier: Sequence[str], rows: Sequence[_Row]) -> Delimited:
    """The delimiters that lead from the field before to the value, in the most examples."""
    cases = []
    for row in (row for row in rows if name in row.places):
        start, end = row.span(name)
        ends = [row.span(other)[1] for other in earlier if other in row.places and row.span(other)[1] < start]
        cases.append((row.sheet.text, max(ends, default=max(start - CONTEXT, 0)), start, end))
    lefts = dict.fromkeys(left for text, since, start, _ in cases[:3] for left in _lefts(text, since, start))
    rights = dict.fromkeys(
        text[end : found.end()]
        for text, *_, end in cases[:3]
        for found in islice(_RIGHT_ENDS.finditer(text, end), 4)
    )
    left = max(lefts, key=lambda left: sum(t.find(left, since) + len(left) == s for t, since, s, _ in cases))
    right = max(rights or ["\n"], key=lambda right: sum(t.find(right, s) == e for t, _, s, e in cases))
    return Delimited(name, left, right[:CONTEXT])


def _lefts(text: str, since: int, start: int) -> list[str]:
    """The shortest first, but a tag or a word before mere punctuation, which may turn up anywhere."""
    since = max(since, start - CONTEXT)
    found = [text[edge.start() : start] for edge in _LEFT_STARTS.finditer(text, since, start)][::-1][:12]
    found += [text[max(start - length, 0) : start] or "<" for length in (2, 1)]
    return sorted(dict.fromkeys(found), key=lambda left: not any(map(str.isalpha, left)))


def _worth(
    layout: DelimitedLayout, sheet: _Sheet, rows: Sequence[_Row], profiles: Mapping[str, Profile]
) -> tuple[float, Span | None]:
    """A score for what is extracted, and the stretch of the page in which that looks like the list."""
    wanted = {
        (name, _shown(sheet, row.span(name))) for row in rows if row.sheet is sheet for name in row.places
    }
    listed = {row.span(name)[0] for row in rows if row.sheet is sheet for name in row.places}
    found = [spans for spans in layout.spans(sheet.text) if spans]
    values = [{name: _shown(sheet, span) for name, span in spans.items()} for spans in found]
    extents = [(min(s for s, _ in spans.values()), max(e for _, e in spans.values())) for spans in found]
    hits = [
        at
        for at, spans in enumerate(found)
        if not layout.repeat or any(s in listed for s, _ in spans.values())
    ]
    if not hits:
        return -len(wanted), None
    gaps = [after[0] - before[0] for before, after in pairwise(extents)]
    widest = GAP_SLACK * median(gaps[max(hits[0] - 1, 0) : hits[-1] + 1] or [0])

    def is_record(at: int) -> bool:
        return 2 * sum(profiles[name].admits(value) for name, value in values[at].items()) > len(profiles)

    first, last = hits[0], hits[-1]
    while first and is_record(first - 1) and gaps[first - 1] <= widest:
        first -= 1
    while last < len(gaps) and is_record(last + 1) and gaps[last] <= widest:
        last += 1
    good = sum(at in hits or is_record(at) for at in range(first, last + 1))
    right = len(wanted & {pair for record in values for pair in record.items()})
    return 3 * right / len(profiles) + good - 2 * (len(found) - good), (extents[first][0], extents[last][1])


def _shown(sheet: _Sheet, span: Span) -> str:
    return shown_in(sheet.page, sheet.text[span[0] : min(span[1], span[0] + 5000)])
