"""The conditions that a node and its ancestors meet, each with how far it can be trusted on other pages."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bootstrap.wrappers.naming import is_look, is_state, lasting_classes, stem_of, words_of
from bootstrap.wrappers.page import TEXT, Node
from bootstrap.wrappers.paths import MOST_STEPS, NAME, Test
from bootstrap.wrappers.profiles import is_figure
from bootstrap.wrappers.scan import DIGIT, Scan, shape_of
from bootstrap.wrappers.surroundings import COLONS, HEADINGS, LONGEST_CAPTION


class Trust(NamedTuple):
    fragility: float  # the cost of its failing where the value is there
    looseness: float  # how much of the risk of matching something else it leaves, from 0 to 1


MEANING = Trust(0.1, 0.08)  # microdata, or a name that is the field's own
CAPTION = Trust(0.15, 0.08)
ID = Trust(0.2, 0.12)
CLASS = Trust(0.25, 0.2)
RECORD = Trust(0.1, 0.4)
ATTRIBUTE = Trust(0.45, 0.35)
UNIT = Trust(0.5, 0.4)  # a word or a sign beside a number
REPEATED_TEXT = Trust(0.55, 0.15)  # it does not look like a caption, but stood by different values
LONE_TEXT = Trust(1.3, 1.0)
CONTENT = Trust(0.6, 1.0)  # true of these values, which is no reason to demand it of others
LOOK = Trust(0.6, 0.55)
STRUCTURE = Trust(0.6, 0.7)
CELL = Trust(0.5, 0.55)
FIRST, LAST, NTH = Trust(0.6, 0.85), Trust(0.75, 0.85), Trust(0.9, 0.85)
STATE = Trust(1.5, 1.0)
TAG = Trust(0.0, 1.0)
FAR_TAG = Trust(0.3, 0.85)

LEVEL_DOUBT = 0.05  # what each level between a condition and the value adds to both
NEAR = 4  # levels at which every condition is tried
CONTENTS = ("contains", "like", "digits", "*=")
POSITIONS = ("nth", "follows", "precedes")
_MEANINGFUL = ("itemprop", "property", "itemtype", "data-testid", "data-field", "data-label", "data-th")
_PRESENTATIONAL = ("align", "valign", "width", "height", "colspan", "color", "bgcolor", "size", "target")
_PER_VALUE = ("src", "content", "value", "datetime")
_UNITS = re.compile(r"(?<=\d) ?([^\W\d]+|%|[$€£¥])|([$€£¥#]) ?(?=\d)")

_OPENING = re.compile(r"[^\W\d][^:：]{1,40}[:：](?![\d/])|[^\W\d]+(?: [^\W\d]+)?(?= ?[\d(])")
_CAPTIONED = re.compile(r"[:：] ?\S")  # a caption together with its value

Offer = tuple[Test | None, Trust]


@dataclass(frozen=True)
class Condition:
    """A test of the ancestor at `level`. If it is `far`, any ancestor with that tag may pass it."""

    level: int
    tag: str
    test: Test | None
    trust: Trust
    far: bool = False

    @property
    def is_sure(self) -> bool:
        """Whether it says what a node is, and not just where it happens to stand."""
        return self.trust.fragility <= ATTRIBUTE.fragility + LEVEL_DOUBT * self.level


@dataclass(frozen=True)
class Subject:
    """What is being learned."""

    name: str
    data: Collection[str]  # the examples' values, of all fields, which are no captions
    varied: bool  # whether it has several different examples, so that what they share means something
    foreign: Sequence[str] = ()  # the shapes of other fields' figures, such as "$9"

    def is_data(self, text: str) -> bool:
        return any(value == text or (len(value) > 3 and value in text) for value in self.data)

    def is_named_by(self, text: str) -> bool:
        return any(len(word) > 2 for word in words_of(self.name) & words_of(text))


def conditions(scan: Scan, seed: Node, subject: Subject, bounded: bool) -> list[Condition]:
    """If `bounded`, nothing outside the seed's record is looked at."""
    found = []
    for level, node in enumerate(islice(seed.lineage(), MOST_STEPS - 1)):
        names, captions = list(_names(node, subject)), list(_captions(scan, node, subject, bounded))
        offers: list[Offer] = [(None, TAG), *_positions(scan, node)]
        if level <= NEAR:
            offers += [*names, *captions, *_structure(scan, node, level)]
        if level == 0:
            offers += _content(scan, node, subject)
        if top := bounded and node in scan.tops:
            offers = [(test, trust) for test, trust in offers if not test or test.kind != "nth"]
            if scan.is_in_run(node):
                offers.append((Test("record", str(scan.tops[node])), FIRST))
            else:  # what sets one record apart from the others says nothing about its fields
                offers, names, captions = [], [], []
            offers.append((Test("record"), RECORD))
        found += [
            Condition(level, node.tag, test, _weaker(trust, LEVEL_DOUBT * level)) for test, trust in offers
        ]
        if level > 1 and node.tag not in ("html", "body"):
            for test, trust in [(None, FAR_TAG), *names, *captions]:
                far = Trust(trust.fragility + 0.1 + 0.02 * level, max(trust.looseness, 0.4))
                found.append(Condition(level, node.tag, test, far, far=True))
        if top:
            break
    return found


def exclusions(seed: Node, rivals: Collection[Node]) -> list[Condition]:
    """That the seed and its nearest ancestors lack a class which those of wrong matches have."""
    found: dict[Condition, None] = {}
    for rival in rivals:
        for level, (own, other) in enumerate(
            islice(zip(seed.lineage(), rival.lineage(), strict=False), NEAR)
        ):
            if own.tag != other.tag:
                break
            for name in other.classes:
                if name not in own.classes and stem_of(name) == name and not is_state(name):
                    found[Condition(level, own.tag, Test(".", name, negated=True), STRUCTURE)] = None
    return list(found)


def _weaker(trust: Trust, by: float) -> Trust:
    return Trust(trust.fragility + by, min(trust.looseness + by, 1.0))


def _names(node: Node, subject: Subject) -> Iterator[Offer]:
    for rank, name in enumerate(node.classes[:6]):
        if len(stem := stem_of(name)) > (3 if stem != name else 0):
            trust = MEANING if subject.is_named_by(stem) else LOOK if is_look(stem) else CLASS
            echoes = any(words_of(value) == words_of(stem) for value in subject.data if len(value) < 30)
            trust = STATE if is_state(name) or (echoes and words_of(stem)) else trust
            yield Test("." if stem == name else ".*", stem), _weaker(trust, 0.04 * rank)
    if (id := node.attributes.get("id")) and stem_of(id) == id:
        yield Test("#", id), MEANING if subject.is_named_by(id) else LOOK if is_look(id) else ID
    for name, value in islice(node.attributes.items(), 10):
        if not re.fullmatch(NAME, name) or name in ("class", "id", "style") or name.startswith("on"):
            continue
        if name == "href":
            for part in re.findall(r"(?<!/)(?=(/[a-z_-]{3,}/))|([?&][a-z_-]+=)", value or "")[:3]:
                if not subject.is_data(text := "".join(part)):
                    yield Test("*=", text, name), ATTRIBUTE if subject.is_named_by(text) else CONTENT
        elif name in _PER_VALUE or not value or len(value) > LONGEST_CAPTION or subject.is_data(value):
            if stem_of(name) == name:
                yield Test("[]", attribute=name), STRUCTURE
        elif name in _PRESENTATIONAL or re.search(r"[\d&=]", value):
            yield Test("=", value, name), LOOK if name in _PRESENTATIONAL else STATE
        else:
            meant = name in _MEANINGFUL or (name, node.tag) == ("name", "meta")
            meant = meant or (len(value) < 25 and subject.is_named_by(value))
            yield Test("=", value, name), MEANING if meant else ATTRIBUTE if subject.varied else LONE_TEXT


def _captions(scan: Scan, node: Node, subject: Subject, bounded: bool) -> Iterator[Offer]:
    around = scan.around
    first = next((one for one in scan.tree.nodes[node.index : node.index + 8] if one.tag == TEXT), None)
    for kind, other in (
        ("under", around.heading(node)),
        ("after", around.beside(node, -1)),
        ("before", around.beside(node, 1)),
        ("column", around.column(node)),
        ("starts", first if first and node.holds(first) else None),
    ):
        if not other or (
            bounded and kind != "column" and scan.owners[other.index] != scan.owners[node.index]
        ):
            continue
        if kind == "column" and other.parent and other.parent in scan.tops and scan.is_in_run(other.parent):
            continue  # the first full row is part of a record, so it holds data
        text = around.caption(other)
        if kind == "starts" and (opening := _OPENING.match(scan.tree.text, other.start, other.end)):
            text = opening[0]
        if any(map(str.isalpha, text)) and not subject.is_data(text) and not _CAPTIONED.search(text):
            marked = (other.parent if kind == "starts" and other.parent else other).tag in HEADINGS
            if kind == "after" and other.parent not in (scan.tops if bounded else ()):
                marked = marked or around.is_key(other)
            # Several elements may come under one heading, but a later text is something else.
            second_best = kind == "starts" or (kind == "under") == (node.tag == TEXT)
            trust = _caption_trust(kind, text, marked, subject)
            if trust is REPEATED_TEXT and any(text in value for value in subject.data):
                trust = LONE_TEXT
            yield Test(kind, text), _weaker(trust, 0.03 * second_best)


def _caption_trust(kind: str, text: str, marked: bool, subject: Subject) -> Trust:
    """`marked` says that the page sets the text as a heading."""
    colon, short = text.endswith(COLONS), len(text.split()) <= 4
    if kind == "before":
        # What follows a value is mostly the next one's caption, which says only that they are in order.
        if marked or colon:
            return LONE_TEXT
        if short and subject.is_named_by(text):
            return _weaker(CAPTION, 0.2)
        if subject.varied and short and not DIGIT.search(text):
            return _weaker(REPEATED_TEXT, 0.15)
    elif colon or (short and subject.is_named_by(text)) or (kind == "column" and marked):
        return CAPTION
    elif marked and short and not re.search(r"(?<!\S)\d", text):
        return _weaker(CAPTION, 0.1 if subject.varied else 0.25)
    return REPEATED_TEXT if subject.varied and short and not DIGIT.search(text) else LONE_TEXT


def _positions(scan: Scan, node: Node) -> Iterator[Offer]:
    place, cell = scan.around.place(node), node.tag in ("td", "th")
    yield (
        Test("nth", str(place.nth)),
        CELL if cell else FIRST if place.nth == 1 else _weaker(NTH, 0.02 * place.nth),
    )
    if place.nth_last >= -2:
        yield Test("nth", str(place.nth_last)), LAST if place.nth_last == -1 else _weaker(NTH, 0.15)
    if place.nth > 1:
        yield Test("nth", "1", negated=True), NTH


def _structure(scan: Scan, node: Node, level: int) -> Iterator[Offer]:
    for kind, step in (("follows", -1), ("precedes", 1)):
        if level < 2 and (other := scan.around.sibling(node, step)):
            yield Test(kind, other.tag), _weaker(STRUCTURE, 0.05)
    kinds: dict[str, None] = {}
    for inner in scan.tree.nodes[node.index + 1 : min(node.last + 1, node.index + 30)] if level < 3 else ():
        if inner.tag != TEXT:
            named = [f"{inner.tag}.{name}" for name in lasting_classes(inner)[:1] if name in inner.classes]
            kinds |= dict.fromkeys([inner.tag, *named])
    for kind in islice(kinds, 8 if level == 0 else 3):
        yield Test("has", kind), STRUCTURE


def _content(scan: Scan, node: Node, subject: Subject) -> Iterator[Offer]:
    text = scan.tree.text_of(node)[:200]
    if DIGIT.search(text):
        yield Test("digits"), CONTENT
    yield from ((Test("like", shape, negated=True), CONTENT) for shape in subject.foreign)
    if is_figure(shape := shape_of(scan, node)):
        yield Test("like", shape), _weaker(UNIT, 0.05 if subject.varied else 0.2)
    for word, sign in list(dict.fromkeys(_UNITS.findall(text)))[:3]:
        if (unit := word or sign) == unit.lower():
            yield Test("contains", unit), UNIT if subject.varied else _weaker(UNIT, 0.2)
