"""Tell a changed layout from an ordinary page that lacks something."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, lgamma

from bootstrap.wrappers.layouts import Layout, Record, TreeLayout
from bootstrap.wrappers.observing import cued, denials, place_of
from bootstrap.wrappers.page import Page
from bootstrap.wrappers.profiles import shape
from bootstrap.wrappers.rules import Match
from bootstrap.wrappers.scan import Allowance, Scan

USUAL = 0.9  # a field that this share of the example records had is expected
MOSTLY = 0.7  # the share of a field's values that must be strange
CHANCE = 0.025  # what is less likely than this on the old layout counts as a change
INDEPENDENCE = 0.75  # a page's n records are as much evidence as n ** 0.75 pages
RARE = 0.02  # of the records
FEW_PAGES = 3  # a field may be absent from fewer by chance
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
    ids: tuple[str, ...] = ()  # of the first few
    value: str = ""  # one of the strange ones

    def add(self, id: str, value: str = "") -> None:
        self.pages += 1
        self.ids = (*self.ids, id)[:MOST_NAMED]
        self.value = self.value or value


class Verifier:
    """Watches the pages of one run go by, and keeps only counts."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.checks = layout, layout.checks
        self.names = list(dict.fromkeys(one.name for one in layout.fields))
        self.profiles = {name: self.checks.fields[name] for name in self.names if name in self.checks.fields}
        self.empty = Fault(layout.type, None, NO_RECORDS)  # pages that seem to have nothing to list
        self.renamed = 0  # pages
        self._silent = Fault(layout.type, None, NO_RECORDS)  # those of the empty pages that do not say so
        self._shapes = {own for profile in self.profiles.values() for own in profile.shapes}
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
                if denials(page) <= self.checks.denials:
                    self._silent.add(page.id)
                return []
            self._fault(None, NO_RECORDS).add(page.id)
            return self.names
        weight, allowance = len(records) ** INDEPENDENCE, Allowance(page)
        self._pages, self._weight = self._pages + 1, self._weight + weight
        columns = {name: [m for record in records for m in record.fields[name]] for name in self.profiles}
        renamed = isinstance(self.layout, TreeLayout) and self.layout.is_renamed(page.tree)
        usual = [name for name, profile in self.profiles.items() if profile.filled >= USUAL]
        lost = [name for name in usual if not columns[name]]
        reworded = bool(lost) and not self.layout.is_list and not self._has_frame(page)
        changed = renamed or reworded or self._has_moved(page, columns) or 2 * len(lost) > len(usual)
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
            unlikely = self.layout.is_list and self._is_unlikely(evidence, 1.0)
            if (expected and (changed or unlikely)) or (
                not matches and self._is_still_there(page, name, allowance)
            ):
                self._fault(name, problem).add(page.id, *strange[:1])
                broken.append(name)
        return broken

    def faults(self) -> list[Fault]:
        """With those that only all the pages together show."""
        found: dict[tuple[str | None, str], Fault] = dict(self._faults)
        # A page that scripts have yet to fill in looks as empty as one with no results.
        if self._silent.pages and not self._pages:
            found.setdefault((None, NO_RECORDS), self._silent)
        for (name, problem), sign in self._signs.items():
            weights, filled = self._weights[name], self.profiles[name].filled
            if problem == STRANGE:
                shown = weights[STRANGE] >= MOSTLY * (self._weight - weights[MISSING])
                shown = shown and self._is_unlikely(weights[STRANGE] * filled, 1.0)
            else:
                signs = (
                    filled >= USUAL,
                    self._pages >= FEW_PAGES,
                    self._is_unlikely(weights[MISSING], filled),
                )
                shown = weights[MISSING] >= (1 - RARE) * self._weight and sum(signs) > 1
            if shown:
                found[name, problem] = sign
        return list(found.values())

    def unseen(self) -> list[str]:
        """The fields that no page had."""
        return [
            name
            for (name, problem), sign in self._signs.items()
            if (problem, sign.pages) == (MISSING, self._pages)
        ]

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
        return own in self._shapes

    def _has_moved(self, page: Page, columns: dict[str, list[Match]]) -> bool:
        known = [(self.profiles[name].places, found[0]) for name, found in columns.items() if found]
        moved = sum(bool(places) and place_of(page, match) not in places for places, match in known)
        return 2 * moved > len(known)

    def _has_nothing_to_list(self, page: Page) -> bool:
        most = self.checks.frame_length
        return bool(most) and len(page.tree.text) <= most and self._has_frame(page)

    def _is_still_there(self, page: Page, name: str, allowance: Allowance) -> bool:
        """Whether the page has the field's caption or name, with what looks like a value."""
        if not (profile := self.profiles[name]).cues:
            return False
        scan = Scan(page.tree, allowance)
        return any(profile.admits(scan.read(node)) for cue in profile.cues for node in cued(scan, cue))

    def _has_frame(self, page: Page) -> bool:
        return 2 * sum(text in page.tree.text for text in self.checks.frame) >= len(self.checks.frame)
