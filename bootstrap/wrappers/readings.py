"""The ways in which an example's value could be read from the nodes around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, product

from bootstrap.wrappers.conditions import Subject
from bootstrap.wrappers.finding import Occurrence
from bootstrap.wrappers.naming import lasting_classes
from bootstrap.wrappers.page import INLINE, TEXT, Node
from bootstrap.wrappers.paths import Step, Test, TreePath
from bootstrap.wrappers.rules import MOST_SEPARATORS, Cut, Reading
from bootstrap.wrappers.scan import DIGIT, Scan
from bootstrap.wrappers.surroundings import COLONS

PLAIN = Reading()
LONGEST_CONTEXT = 300  # characters around a value, in a text that it is cut from
LONGEST_DELIMITER = 30
# What each way of reading adds to a rule's cost.
TEXT_NODE, OUTER, CONTAINER, ATTRIBUTE = 0.15, 0.05, 0.3, 0.5
AROUND_A_LINK = 0.4
SIBLINGS, UNTIL, AFTER_A_VALUE = 0.25, 0.15, 0.3
CAPTION, WORD, PUNCTUATION, OTHER_WORD = 0.15, 0.3, 0.35, 0.7
SPLIT, AT_SPACES, END_ITEM, INNER_ITEM = 0.45, 0.35, 0.1, 0.25

_TOKEN = re.compile(r"\d+|[^\W\d]+|[^\w\s]")
_SEPARATOR = re.compile(r" ?[^\w\s]{1,2} ?| ")


def holders(scan: Scan, found: Occurrence) -> Iterator[tuple[Node, Reading]]:
    """Nodes, each with a reading that is not yet cut, whose text is the value or holds it."""
    if found.attribute:
        yield found.node, Reading(attribute=found.attribute)
        return
    larger, exact = 0, False
    for node in islice(found.node.lineage(), 6):
        extra = node.end - node.start - len(found.text)
        if extra and exact:  # an element of its own is a better hold than its place among others
            return
        exact = not extra and node.tag != TEXT
        larger += extra > 0
        if extra <= (0 if found.whole else LONGEST_CONTEXT):
            yield node, PLAIN
        if extra and node.tag != TEXT:
            yield from _among_children(scan, node, found)
        if larger == 2 or (larger and found.whole):
            return


def _among_children(scan: Scan, parent: Node, found: Occurrence) -> Iterator[tuple[Node, Reading]]:
    inside = [n for n in scan.tree.children(parent) if n.start < found.end and n.end > found.start]
    before, after = scan.around.sibling(inside[0], -1), scan.around.sibling(inside[-1], 1)
    stops: list[TreePath | None] = [None]
    if after and after.tag != TEXT:
        names = [(Test(".", name),) for name in lasting_classes(after)[:1] if name in after.classes]
        stops = [TreePath((Step(after.tag, tests),)) for tests in [(), *names]]
    elif after:
        return
    for until in stops:
        if before is None:
            yield parent, Reading(until=until)
        else:
            yield inside[0], Reading(read="onward", until=until)
            yield before, Reading(read="following", until=until)


def cuts(text: str, start: int, end: int, subject: Subject) -> Iterator[Cut]:
    """Those that take text[start:end] out of the text."""
    left, right = text[:start], text[end:]
    if not left.strip() and not right.strip():
        yield Cut()
        return
    afters = [left[token.start() :] for token in list(_TOKEN.finditer(left))[-3:]]
    befores = [right[: token.end()] for token in islice(_TOKEN.finditer(right), 2)]
    # With its spaces, a dash between fields is not the one inside a name.
    afters += [f" {after}" for after in afters[-1:] if left.endswith(f" {after}")]
    befores += [f"{before} " for before in befores[:1] if right.startswith(f"{before} ")]
    beside = [*_SEPARATOR.findall(left[-4:])[-1:], *_SEPARATOR.findall(right[:4])[:1]]
    for after, before in product(*(["", *_delimiters(side, subject)] for side in (afters, befores))):
        if (start, end) in (cut := Cut(after, before)).parts(text):
            yield cut
            continue
        for separator in dict.fromkeys(beside):
            parts = list((cut := Cut(after, before, (separator,))).parts(text))
            if (start, end) in parts:
                at = parts.index((start, end))
                yield from (replace(cut, item=item) for item in (0, at + 1, at - len(parts)) if abs(item) < 9)


def separators(texts: Sequence[tuple[str, Sequence[Occurrence]]]) -> tuple[str, ...]:
    """What stands between the values of one field, such as ", " and " and "."""
    gaps = (
        text[one.end : other.start]
        for text, found in texts
        for one, other in pairwise(sorted(found, key=lambda one: one.start))
        if one.node is other.node and not one.attribute and 0 < other.start - one.end < 8
    )
    return tuple(sorted(set(gaps), key=lambda gap: (-len(gap), gap))[:MOST_SEPARATORS])


def cost(scan: Scan, reading: Reading, node: Node) -> float:
    total = _delimiter_cost(reading.after) + _delimiter_cost(reading.before)
    if is_captioned(reading) and reading.item == 1 and reading.split != (" ",):
        total += PUNCTUATION / 2  # the value may come last on another page, with nothing after it
    elif reading.split:
        total += SPLIT + AT_SPACES * (reading.split == (" ",))
        total += 0 if not reading.item else END_ITEM if abs(reading.item) == 1 else INNER_ITEM
        total += 0.01 * (reading.item < 0) - 0.01 * max(map(len, reading.split))
    if reading.attribute:
        return total + ATTRIBUTE
    total += SIBLINGS * (reading.read != "node") + UNTIL * bool(reading.until)
    if reading.read == "following":
        return total + (0 if scan.around.is_heading(node) else AFTER_A_VALUE)
    # Other pages may mark up a word inside the value, or put more beside it.
    if node.tag == TEXT:
        return total + TEXT_NODE
    if (reading.after or reading.before or reading.item) and len(scan.tree.children(node)) > 1:
        return total + CONTAINER
    if [one.tag for one in scan.tree.children(node) if one.start < one.end] == ["a"]:
        return total + AROUND_A_LINK
    return total + (CONTAINER if is_container(scan, node) else OUTER * (node.last > node.index + 1))


def is_captioned(cut: Cut) -> bool:
    return any(map(str.isalpha, cut.after)) and cut.after.rstrip().endswith(COLONS)


def is_container(scan: Scan, node: Node) -> bool:
    """Whether a block inside it has text."""
    inner = scan.tree.children(node)
    return any(one.start < one.end and one.tag != TEXT and one.tag not in INLINE for one in inner)


def _delimiters(candidates: list[str], subject: Subject) -> list[str]:
    return [
        text
        for text in candidates
        if len(text) <= LONGEST_DELIMITER
        and (text.rstrip().endswith(COLONS) or not DIGIT.search(text))
        and not subject.is_data(text.strip())
    ]


def _delimiter_cost(text: str) -> float:
    if not text:
        return 0.0
    if not any(map(str.isalpha, text)):
        return PUNCTUATION - 0.01 * text.count(" ")
    if text.rstrip().endswith(COLONS):
        return CAPTION + (0.0 if text[0].isalpha() else 0.1) + 0.01 * len(text.split())
    return (WORD if text == text.lower() else OTHER_WORD) + 0.05 * (len(_TOKEN.findall(text)) - 1)
