"""A page, and its tree as a browser would build it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import escape
from itertools import accumulate
from typing import Any

from bootstrap.errors import BootstrapError

TEXT = "text()"  # the tag of a text node
DEEPEST = 5_000

INLINE = frozenset(
    {
        *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i"),
        *("img", "ins", "kbd", "label", "mark", "nobr", "q", "s", "samp", "small", "span", "strike"),
        *("strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
    }
)
_UNSEEN = frozenset({"script", "style", "template", "-comment", "-doctype", None})
_MARKUP = re.compile(r"</[a-z][\w-]*\s*>|<(?:!doctype|html|body|br|p|li|tr|div|img|hr)[\s/>]", re.IGNORECASE)
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\ufeff]")
# Tags that never nest for want of an end tag are left out.
_NESTING = re.compile(
    r"<(/?)(?!(?:br|hr|img|input|meta|link|wbr|source|col|area|path|p|li|dt|dd|tr|td|th|option)\b)[a-z]",
    re.IGNORECASE,
)
_NO_ATTRIBUTES: Mapping[str, str | None] = {}


class Node:
    """An element or a text. Nodes are numbered in page order, and `start` and `end` are in `Tree.text`."""

    __slots__ = ("_attributes", "_raw", "end", "index", "last", "parent", "start", "tag")

    def __init__(self, tag: str, raw: Any, parent: "Node | None", index: int, start: int) -> None:
        self.tag = tag
        self._raw = raw
        self._attributes = _NO_ATTRIBUTES if raw is None else None
        self.parent = parent
        self.index = self.last = index  # `last` is the number of its last descendant
        self.start = self.end = start

    @property
    def attributes(self) -> Mapping[str, str | None]:
        """Copied from the parser when first asked for, which for most nodes is never."""
        if self._attributes is None:
            self._attributes = self._raw.attributes
        return self._attributes

    @property
    def classes(self) -> list[str]:
        return (self.attributes.get("class") or "").split()

    @property
    def trail(self) -> tuple[str, ...]:
        """The tags from the root down to here."""
        return tuple(node.tag for node in self.lineage())[::-1]

    def lineage(self) -> Iterator["Node"]:
        """The node, and then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def holds(self, other: "Node") -> bool:
        return self.index <= other.index <= self.last

    def attribute(self, name: str) -> str:
        return tidy(self.attributes.get(name) or "")


class Tree:
    """`text` is all that the page shows, with single spaces. Blank texts, scripts and styles are no nodes."""

    def __init__(self, markup: str) -> None:
        self.nodes: list[Node] = []
        self.tagged: dict[str, list[Node]] = defaultdict(list)
        self.text = self._build(_parsed(markup).root)
        self._children: dict[Node, list[Node]] = {}

    def text_of(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def below(self, node: Node) -> list[Node]:
        """The node and its descendants."""
        return self.nodes[node.index : node.last + 1]

    def children(self, node: Node) -> list[Node]:
        if node not in self._children:
            found, at = self._children.setdefault(node, []), node.index + 1
            while at <= node.last:
                found.append(self.nodes[at])
                at = self.nodes[at].last + 1
        return self._children[node]

    def siblings(self, node: Node) -> list[Node]:
        return self.children(node.parent) if node.parent else [node]

    def _build(self, root: Any) -> str:
        """One loop with no calls to spare, since applying a wrapper spends most of its time here."""
        nodes, tagged, texts = self.nodes, self.tagged, self.tagged[TEXT]
        parts: list[str] = []
        length, gap, parent = 0, False, None
        opened: list[tuple[Any, int]] = []  # for each open element, what follows it and its first text
        raw = root
        while raw is not None or parent is not None:
            if raw is None:
                assert parent
                raw, first = opened.pop()
                parent.last = len(nodes) - 1
                if first < len(texts):
                    parent.start, parent.end = texts[first].start, length
                gap = gap or parent.tag not in INLINE
                parent = parent.parent
                continue
            tag = raw.tag
            if tag == "-text":
                content = raw.text_content
                if content.isspace():
                    gap, raw = True, raw.next
                    continue
                for line in content.splitlines(True) if parent and parent.tag == "pre" else (content,):
                    if not (shown := tidy(line)):
                        gap = gap or line.isspace()
                        continue
                    if length and (gap or line[0].isspace()):
                        parts.append(" ")
                        length += 1
                    node = Node(TEXT, None, parent, len(nodes), length)
                    node.end = length = length + len(shown)
                    parts.append(shown)
                    nodes.append(node)
                    texts.append(node)
                    gap = line[-1].isspace()
            elif tag not in _UNSEEN:
                parent = Node(_plain_tag(tag), raw, parent, len(nodes), length)
                nodes.append(parent)
                tagged[parent.tag].append(parent)
                gap = gap or tag not in INLINE
                opened.append((raw.next, len(texts)))
                raw = raw.first_child
                continue
            raw = raw.next
        return "".join(parts)


@dataclass(frozen=True)
class Page:
    """A saved page, or a plain text. The tree of a plain text has a `div` a paragraph and a `p` a line."""

    id: str
    source: str
    place: str = field(default="", compare=False)  # its file, or its line of one

    @cached_property
    def is_markup(self) -> bool:
        return bool(_MARKUP.search(self.source))

    @cached_property
    def tree(self) -> Tree:
        return Tree(self._markup)

    def style_elements(self) -> list[tuple[Mapping[str, str | None], str]]:
        """The attributes and the text of each `style`, and of each `link` to a style sheet, in page order."""
        found = _parsed(self._markup).css("style, link[rel~=stylesheet i]")
        return [(raw.attributes, raw.text()) for raw in found]

    @property
    def _markup(self) -> str:
        if self.is_markup:
            return self.source
        lines = (escape(line.rstrip().lstrip(" ")) for line in self.source.splitlines())
        # Columns that are set apart by white space would be lost as it collapses.
        cells = (re.sub(r" *\t *| {2,}", "</span> <span>", line) for line in lines)
        return "<div>" + "".join(f"<p><span>{line}</span></p>" if line else "</div><div>" for line in cells)


def tidy(text: str) -> str:
    """A text as it is shown."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def _parsed(markup: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    # The parser's time grows with the square of the depth, so that is checked first.
    if markup.count("<") > DEEPEST:
        steps = (-1 if closing else 1 for closing in _NESTING.findall(markup))
        if max(accumulate(steps), default=0) > DEEPEST:
            raise BootstrapError(f"has tags nested more than {DEEPEST:,} deep. Save it again from a browser.")
    return LexborHTMLParser(markup)


@lru_cache(maxsize=1000)
def _plain_tag(tag: str) -> str:
    """A tag that a path can name: `o:p` is `o-p`."""
    return re.sub(r"[^\w-]", "-", tag.lower())
