"""A rule: a path that selects nodes, and how to read values from each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.page import TEXT, Node, Tree, tidy
from bootstrap.wrappers.paths import TreePath
from bootstrap.wrappers.scan import CHARACTERS_A_STEP, Scan

STEPS_A_MATCH = 10
MOST_SEPARATORS = 5
LONGEST_DELIMITER = 200


@dataclass(frozen=True, slots=True)
class Extent:
    """A stretch of `Tree.text`, or of a node's attribute."""

    start: int
    end: int
    node: int | None = None
    attribute: str = ""

    def overlaps(self, other: "Extent") -> bool:
        same = (self.node, self.attribute) == (other.node, other.attribute)
        return same and self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Match:
    """A value and where it came from: `start` to `end` in the node's text, or else in its attribute.

    `node` is the number of a node of `Page.tree`. Delimiters know no tree: their matches have no node.
    """

    value: str
    node: int | None = None
    start: int = 0
    end: int = 0
    attribute: str = ""

    def extent(self, tree: Tree) -> Extent:
        """The same for the same text, by whichever node it is reached."""
        if self.attribute:
            return Extent(self.start, self.end, self.node, self.attribute)
        offset = tree.nodes[self.node or 0].start
        return Extent(offset + self.start, offset + self.end)


@dataclass(frozen=True)
class Cut:
    """What follows the first `after`, up to the next `before`; then divided at each of `split`."""

    after: str = ""
    before: str = ""
    split: tuple[str, ...] = ()
    item: int = 0  # which part to keep, from 1 or from -1; 0 keeps all

    def parts(self, text: str) -> Iterator[tuple[int, int]]:
        start, end = text.find(self.after), len(text)
        if start < 0:
            return
        start += len(self.after)
        if self.before and (end := text.find(self.before, start)) < 0:
            return
        edges = [start, end]
        if self.split:
            # A text has lost the space that would follow a separator at its end.
            endings = (f"{re.escape(one.rstrip())}$" for one in self.split if one.strip() and one[-1] == " ")
            separator = re.compile("|".join([*map(re.escape, self.split), *endings]))
            edges[1:1] = (edge for found in separator.finditer(text, start, end) for edge in found.span())
        parts = list(zip(edges[::2], edges[1::2], strict=True))
        for start, end in parts[self.item - (self.item > 0) :][:1] if self.item else parts:
            start += text.startswith(" ", start, end)
            end -= text.endswith(" ", start, end)
            if start < end and abs(self.item) <= len(parts):
                yield start, end


@dataclass(frozen=True)
class Reading(Cut):
    """`onward` reads a node and the siblings after it, and `following` only those siblings."""

    read: Literal["node", "onward", "following"] = "node"
    until: TreePath | None = None  # the sibling, or else the child, at which reading stops
    attribute: str = ""
    spaced: bool = False  # put a space between texts that touch

    def matches(self, scan: Scan, node: Node) -> list[Match]:
        holder, offset, text = self.stretch(scan, node)
        found = []
        for start, end in self.parts(text):
            scan.spend(STEPS_A_MATCH)
            value = _spaced(scan, holder, offset + start, offset + end) if self.spaced else text[start:end]
            found.append(Match(value, holder.index, offset + start, offset + end, self.attribute))
        return found

    def stretch(self, scan: Scan, node: Node) -> tuple[Node, int, str]:
        """The text before it is cut, with the node that holds all of it and its offset there."""
        if self.attribute:
            return node, 0, tidy(scan.read(node, self.attribute))
        if self.read == "node" and not self.until:
            return node, 0, scan.read(node)
        holder = node if self.read == "node" else node.parent or node
        start = {"node": node.start, "onward": node.start, "following": max(node.end, holder.start)}[
            self.read
        ]
        end, other = holder.end, node.index + 1 if holder is node else node.last + 1
        while self.until and other <= holder.last:
            if scan.fits(scan.tree.nodes[other], self.until.steps[0]):
                end = scan.tree.nodes[other].start
                break
            other = scan.tree.nodes[other].last + 1
        scan.spend(abs(end - start) / CHARACTERS_A_STEP)
        return holder, start - holder.start, scan.tree.text[start:end]


@dataclass(frozen=True, kw_only=True)
class Rule(Reading):
    path: TreePath

    @property
    def names(self) -> list[str]:
        return [*self.path.names, *(self.until.names if self.until else ())]

    def __post_init__(self) -> None:
        if self.until and len(self.until.steps) > 1:
            raise BootstrapError(f"`until` takes one step, such as 'br', but found {str(self.until)!r}.")
        if self.attribute and (self.until or self.spaced or self.read != "node"):
            raise BootstrapError("an attribute is read by itself. Remove `read`, `until` and `spaced`.")
        if self.item and not self.split:
            raise BootstrapError('`item` counts the parts that `split` makes. Add one, as in split = ", ".')
        if len(self.split) > MOST_SEPARATORS or "" in self.split:
            raise BootstrapError(f"`split` takes up to {MOST_SEPARATORS} separators, and none may be empty.")
        if max(map(len, (self.after, self.before, *self.split))) > LONGEST_DELIMITER:
            raise BootstrapError(f"a delimiter may have {LONGEST_DELIMITER} characters. Shorten it.")


def _spaced(scan: Scan, holder: Node, start: int, end: int) -> str:
    nodes, start, end = scan.tree.below(holder), holder.start + start, holder.start + end
    scan.spend(len(nodes))
    texts = (scan.tree.text[max(n.start, start) : min(n.end, end)] for n in nodes if n.tag == TEXT)
    return " ".join(filter(None, texts))
