"""Tell a changed layout from an ordinary page that lacks something."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import exp, lgamma

from bootstrap.wrappers.layouts import Layout, Record, TreeLayout
from bootstrap.wrappers.page import TEXT, Page
from bootstrap.wrappers.profiles import Checks, Profile, shape
from bootstrap.wrappers.rules import Match

USUAL = 0.9  # a field that this share of the example records had is expected
MOSTLY = 0.7  # the share of a field's values that must be strange
CHANCE = 0.025  # what is less likely than this on the old layout counts as a change
INDEPENDENCE = 0.75  # a page's n records are as much evidence as n ** 0.75 pages
RARE = 0.02  # of the records
FEW_PAGES = 3  # an optional field may be absent from fewer, whatever their length
MOST_SAMPLES, LONGEST_SAMPLE = 3, 200
FRAME_TEXTS, EMPTY_MESSAGE = 3, 300  # texts at each end of a page; characters
MOST_NAMED = 3  # pages

NO_RECORDS = "no records were found"
MISSING = "is missing"
STRANGE = "has values unlike the examples"


@dataclass
class Fault:
    """`field` is None where whole records are concerned."""

    type: str
    field: str | None
    problem: str
    pages: int = 0
    ids: list[str] = field(default_factory=list)  # of the first few
    value: str = ""  # one of the strange ones

    def add(self, id: str, value: str = "") -> None:
        self.pages += 1
        self.ids += [id] * (len(self.ids) < MOST_NAMED)
        self.value = self.value or value


def checks_of(layout: Layout, results: Sequence[tuple[Page, Sequence[Record]]]) -> Checks:
    """What the layout finds on the pages that it was learned from."""
    found = [(page, record) for page, records in results for record in records]
    profiles = {}
    for name in dict.fromkeys(one.name for one in layout.fields):
        if matches := [(page, match) for page, record in found for match in record.fields[name]]:
            filled = sum(bool(record.fields[name]) for _, record in found) / len(found)
            places = [place for page, match in matches if (place := _place(page, match))]
            profiles[name] = Profile.of([match.value for _, match in matches], filled, places)
    samples = tuple(
        {name: tuple(v) for name, v in record.values.items() if 0 < sum(map(len, v)) <= LONGEST_SAMPLE}
        for _, record in found[:MOST_SAMPLES]
    )
    filled_pages = [(page, records) for page, records in results if records]
    checks = Checks(len(filled_pages), len(found), len(filled_pages) < len(results), fields=profiles, samples=samples)
    return _framed(checks, *filled_pages[0]) if found and found[0][1].node is not None else checks


def _framed(checks: Checks, page: Page, records: Sequence[Record]) -> Checks:
    tree = page.tree
    first, last = tree.nodes[records[0].node or 0], tree.nodes[records[-1].node or 0]
    texts = [tree.text_of(node) for node in tree.tagged[TEXT] if not first.start <= node.start < last.end]
    texts = [text for text in texts if 3 < len(text) < 40 and not any(map(str.isdigit, text))]
    listed = last.end - first.start
    frame = tuple(dict.fromkeys([*texts[:FRAME_TEXTS], *texts[-FRAME_TEXTS:]]))
    return replace(checks, frame=frame, frame_length=len(tree.text) - listed + min(listed // 2, EMPTY_MESSAGE))


class Verifier:
    """Watches the pages of one run go by, and keeps only counts."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.checks = layout, layout.checks
        self.names = list(dict.fromkeys(one.name for one in layout.fields))
        self.profiles = {name: self.checks.fields[name] for name in self.names if name in self.checks.fields}
        self.empty = Fault(layout.type, None, NO_RECORDS)  # pages that seem to have nothing to list
        self.renamed = 0  # pages
        self._pages, self._weight = 0, 0.0  # of those with records
        self._faults: dict[tuple[str | None, str], Fault] = {}
        self._signs: dict[tuple[str, str], Fault] = {}  # what one page cannot settle
        self._weights: dict[str, Counter[str]] = defaultdict(Counter)

    def check(self, page: Page, records: Sequence[Record], others: bool) -> list[str]:
        """The fields that this page alone shows to be broken. `others`: it has records of another type."""
        if not records:
            if self.checks.optional and others:
                return []
            if self._has_nothing_to_list(page):
                self.empty.add(page.id)
                return []
            self._fault(None, NO_RECORDS).add(page.id)
            return self.names
        weight = len(records) ** INDEPENDENCE
        self._pages, self._weight = self._pages + 1, self._weight + weight
        columns = {name: [m for record in records for m in record.fields[name]] for name in self.profiles}
        renamed = isinstance(self.layout, TreeLayout) and self.layout.is_renamed(page.tree)
        usual = [name for name, profile in self.profiles.items() if profile.filled >= USUAL]
        lost = [name for name in usual if not columns[name]]
        changed = renamed or self._has_moved(page, columns) or 2 * len(lost) > len(usual)
        self.renamed += renamed
        broken = []
        for name, matches in columns.items():
            strange = [match.value for match in matches if self._is_strange(name, match.value)]
            problem = MISSING if not matches else STRANGE if len(strange) >= MOSTLY * len(matches) else None
            if problem is None:
                continue
            evidence = weight if problem == MISSING else min(len(matches), len(records)) ** INDEPENDENCE
            self._weights[name][problem] += weight
            sign = self._signs.setdefault((name, problem), Fault(self.layout.type, name, problem))
            sign.add(page.id, *strange[:1])
            expected = problem == STRANGE or name in usual
            if expected and (changed or (self.layout.is_list and self._is_unlikely(evidence, 1.0))):
                self._fault(name, problem).add(page.id, *strange[:1])
                broken.append(name)
        return broken

    def faults(self) -> list[Fault]:
        """With those that only all the pages together show."""
        found: dict[tuple[str | None, str], Fault] = dict(self._faults)
        if self.empty.pages and not self._pages:
            found.setdefault((None, NO_RECORDS), self.empty)
        for (name, problem), sign in self._signs.items():
            weights, filled = self._weights[name], self.profiles[name].filled
            if problem == STRANGE:
                shown = weights[STRANGE] >= MOSTLY * (self._weight - weights[MISSING])
                shown = shown and self._is_unlikely(weights[STRANGE] * filled, 1.0)
            else:
                shown = weights[MISSING] >= (1 - RARE) * self._weight and self._is_unlikely(weights[MISSING], filled)
                shown = shown and (filled >= USUAL or self._pages >= FEW_PAGES)
            if shown:
                found[name, problem] = sign
        return list(found.values())

    def unseen(self) -> list[str]:
        """The fields that no page had."""
        return [name for (name, problem), sign in self._signs.items() if (problem, sign.pages) == (MISSING, self._pages)]

    def _fault(self, name: str | None, problem: str) -> Fault:
        return self._faults.setdefault((name, problem), Fault(self.layout.type, name, problem))

    def _is_unlikely(self, failures: float, share: float) -> bool:
        """So many failures in a row, where this share of the examples succeeded: a beta-binomial."""
        pages = max(self.checks.pages, 1)
        seen = pages * max(self.checks.records / pages, 1) ** INDEPENDENCE
        a, b = 1 + share * seen, 0.5 + (1 - share) * seen
        return exp(lgamma(b + failures) - lgamma(b) + lgamma(a + b) - lgamma(a + b + failures)) < CHANCE

    def _is_strange(self, name: str, value: str) -> bool:
        """It is unlike the examples, or it has the shape of another field and not that of its own."""
        profile = self.profiles[name]
        if not profile.admits(value):
            return True
        if not profile.shapes or (own := shape(value)) in profile.shapes:
            return False
        return any(own in other.shapes for other in self.profiles.values())

    def _has_moved(self, page: Page, columns: dict[str, list[Match]]) -> bool:
        known = [(self.profiles[name].places, found[0]) for name, found in columns.items() if found]
        moved = sum(bool(places) and _place(page, match) not in places for places, match in known)
        return 2 * moved > len(known)

    def _has_nothing_to_list(self, page: Page) -> bool:
        if not self.checks.frame_length or len(page.tree.text) > self.checks.frame_length:
            return False
        return 2 * sum(text in page.tree.text for text in self.checks.frame) >= len(self.checks.frame)


def _place(page: Page, match: Match) -> str:
    if match.node is None:
        return ""
    trail = [tag for tag in page.tree.nodes[match.node].trail if tag != TEXT]
    return f"{trail[-1]} at {len(trail)}"
