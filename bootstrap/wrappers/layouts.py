"""Where one type of record stands on a site's pages: by paths in the tree, or by delimiters in the source."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Literal

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.page import INLINE, Node, Page, Tree, tidy
from bootstrap.wrappers.paths import TreePath
from bootstrap.wrappers.profiles import Checks
from bootstrap.wrappers.rules import LONGEST_DELIMITER, Match, Rule
from bootstrap.wrappers.scan import CHARACTERS_A_STEP, Allowance, Scan, Unit

NEIGHBOURHOOD = 2  # values are neighbours if their nodes share an ancestor within so many levels
TAG = re.compile(r"<!--.*?(?:-->|\Z)|</?([a-zA-Z][\w-]*+)[^<>]*>", re.DOTALL)

Values = tuple[Match, ...]
Keep = Literal["first", "neighbours", "all"]


@dataclass(frozen=True)
class Record:
    """Has every field, with no matches where the page lacks it. A list's record runs from `node` to `last`."""

    type: str
    fields: Mapping[str, Values]
    node: int | None = None
    last: int | None = None

    @property
    def values(self) -> dict[str, list[str]]:
        return {name: [match.value for match in matches] for name, matches in self.fields.items()}


@dataclass(frozen=True)
class Field:
    """The rules vote, and the earlier wins a tie. A name that is listed twice gets the values of both."""

    name: str
    rules: tuple[Rule, ...]
    spare: Rule | None = None  # needs no class or id, and is for pages that have lost theirs
    keep: Keep = "neighbours"
    above: bool = False  # it stands outside the records, and each takes the last match before its end

    def __post_init__(self) -> None:
        if not self.rules:
            raise BootstrapError("a field needs a rule, as in rules = [{ path = 'h1' }].")

    def values(self, scan: Scan, units: Sequence[Unit], renamed: bool = False) -> list[Values]:
        """For each of the units, which the scan has marked."""
        offers = zip(*(self._offers(rule, scan, units) for rule in self.rules), strict=True)
        chosen = [_elected(offer) for offer in offers]
        return self._offers(self.spare, scan, units) if renamed and self.spare and not any(chosen) else chosen

    def _offers(self, rule: Rule, scan: Scan, units: Sequence[Unit]) -> list[Values]:
        scan.spend(len(units))
        nodes = [node for node in scan.select(rule.path) if self.above or scan.owners[node.index] is not None]
        read = [(node, matches) for node in nodes if (matches := rule.matches(scan, node))]
        if self.above and read:
            numbers = [node.index for node, _ in read]
            groups = [[read[max(bisect_right(numbers, unit[-1].last) - 1, 0)]] for unit in units]
            scan.spend(sum(len(match.value) for group in groups for match in group[0][1]))
        else:
            groups = [[] for _ in units]
            for node, matches in read:
                groups[scan.owners[node.index] or 0].append((node, matches))
        return [self._kept(group) if group else () for group in groups]

    def _kept(self, group: list[tuple[Node, list[Match]]]) -> Values:
        first = _neighbourhood(group[0][0])
        near = (pair for pair in group if self.keep == "all" or _neighbourhood(pair[0]) is first)
        return _distinct([match for _, matches in near for match in matches])[
            : 1 if self.keep == "first" else None
        ]


@dataclass(frozen=True)
class TreeLayout:
    """With no `path`, a page is one record."""

    type: str
    fields: tuple[Field, ...]
    path: TreePath | None = None
    spare: TreePath | None = None
    run: bool = False  # a record is the node and its siblings, up to the next
    least: int = 1  # fields, without which it is no record
    names: tuple[str, ...] = ()  # classes and ids around the values. A page that lacks most was renamed
    checks: Checks = field(default_factory=Checks)

    @property
    def is_list(self) -> bool:
        return self.path is not None

    def is_renamed(self, tree: Tree) -> bool:
        missing = set(self.names)
        for node in tree.nodes:
            if 2 * len(missing) <= len(self.names):
                return False
            if node.attributes:
                missing.difference_update(names_of(node))
        return 2 * len(missing) > len(self.names)

    def units(self, scan: Scan, renamed: bool = False) -> list[Unit]:
        """Finds the records, and marks them in the scan."""
        starts = scan.select(self.path) if self.path else scan.tree.nodes[:1]
        if not starts and renamed and self.spare:
            starts = scan.select(self.spare)
        scan.mark(units := scan.units(starts, self.run))
        return units

    def records(self, page: Page, allowance: Allowance) -> list[Record]:
        scan, renamed = Scan(page.tree, allowance), self.is_renamed(page.tree)
        units = self.units(scan, renamed)
        columns = [(one, one.values(scan, units, renamed)) for one in self.fields]
        records = []
        for number, unit in enumerate(units):
            found: dict[str, Values] = {}
            for one, values in columns:
                found[one.name] = _distinct([*found.get(one.name, ()), *values[number]])
            if len({one.name for one, values in columns if values[number] and not one.above}) >= self.least:
                reach = (unit[0].index, unit[-1].last) if self.path else (None, None)
                records.append(Record(self.type, found, *reach))
        return records


@dataclass(frozen=True)
class Delimited:
    name: str
    left: str
    right: str

    def __post_init__(self) -> None:
        if not all(0 < len(delimiter) <= LONGEST_DELIMITER for delimiter in (self.left, self.right)):
            raise BootstrapError(f"`left` and `right` each take from 1 to {LONGEST_DELIMITER} characters.")

    def find(self, text: str, start: int, end: int) -> tuple[int, int] | None:
        """The first value that starts within these offsets. Its right delimiter may open the next record."""
        if (left := text.find(self.left, start, end)) < 0:
            return None
        left += len(self.left)
        right = text.find(self.right, left, end + 2 * LONGEST_DELIMITER)
        return (left, right) if right >= 0 else None


@dataclass(frozen=True)
class DelimitedLayout:
    """WIEN's wrapper. A field is sought only up to the next record, so that a missing one shifts no other."""

    type: str
    fields: tuple[Delimited, ...]
    repeat: bool = False
    opening: str = ""  # what starts a record, if the first field's left delimiter does not
    head: str = ""
    tail: str = ""
    checks: Checks = field(default_factory=Checks)

    @property
    def is_list(self) -> bool:
        return self.repeat

    def records(self, page: Page, allowance: Allowance) -> list[Record]:
        text, records = source_of(page), []
        allowance.spend(len(self.fields) * len(text) / CHARACTERS_A_STEP)
        for spans in self.spans(text):
            read = sum(end - start for start, end in spans.values())
            allowance.spend(len(self.fields) + read / CHARACTERS_A_STEP)
            shown = {name: shown_in(page, text[start:end]) for name, (start, end) in spans.items()}
            fields = {one.name: (Match(v),) if (v := shown.get(one.name)) else () for one in self.fields}
            if any(fields.values()):
                records.append(Record(self.type, fields))
        return records

    def spans(self, text: str) -> Iterator[dict[str, tuple[int, int]]]:
        if (at := text.find(self.head)) < 0:
            return
        opening = self.opening or self.fields[0].left
        end = text.find(self.tail, at + len(self.head)) if self.tail else -1
        end = len(text) if end < 0 else end
        while (start := text.find(opening, at, end) if self.repeat else at) >= 0:
            following = text.find(opening, start + len(opening), end) if self.repeat else -1
            limit, at = end if following < 0 else following, start
            spans: dict[str, tuple[int, int]] = {}
            for one in self.fields:
                span = one.find(text, at, limit)
                if not span and text.count(one.left, start, limit) == 1:  # it is out of its usual order
                    span = one.find(text, start, limit)
                if span and span not in spans.values():
                    spans[one.name], at = span, span[1]
            yield spans
            if following < 0:
                return
            at = following


Layout = TreeLayout | DelimitedLayout


def names_of(node: Node) -> list[str]:
    id = node.attributes.get("id")
    return [*(f".{name}" for name in node.classes), *([f"#{id}"] if id else [])]


def source_of(page: Page) -> str:
    """What delimiters are sought in. Only a plain text keeps its lines and tabs."""
    if page.is_markup:
        return " ".join(page.source.split())
    return "\n" + "".join(f"{re.sub('  +', '  ', line.rstrip())}\n" for line in page.source.splitlines())


def shown_in(page: Page, source: str) -> str:
    if not page.is_markup:
        return tidy(source)
    return tidy(unescape(TAG.sub(lambda tag: "" if (tag[1] or "b").lower() in INLINE else " ", source)))


def _neighbourhood(node: Node) -> Node:
    for _ in range(NEIGHBOURHOOD):
        node = node.parent or node
    return node


def _distinct(matches: list[Match]) -> Values:
    first: dict[str, Match] = {}
    for match in matches:
        first.setdefault(match.value, match)
    return tuple(first.values())


def _elected(offers: Sequence[Values]) -> Values:
    made = [offer for offer in offers if offer]
    if len(made) < 3:
        return made[0] if made else ()
    texts = [tuple(match.value for match in offer) for offer in made]
    return made[texts.index(Counter(texts).most_common(1)[0][0])]
