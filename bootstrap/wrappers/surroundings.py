"""What stands around a node: its place among its siblings, its captions, and its column's heading."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from bootstrap.wrappers.page import TEXT, Node, Tree

LONGEST_CAPTION = 60
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "th", "label", "legend", "b", "strong"})
COLONS = (":", "：")
_REACH = 4  # siblings that may stand between a caption and its value, such as a colon and a line break
_CELLS = ("td", "th")


@dataclass(slots=True)
class Place:
    at: int  # among all siblings, from 0
    nth: int  # among those with its tag, from 1
    nth_last: int  # the same, from -1
    heading: Node | None  # the nearest earlier sibling that reads as a heading


@lru_cache(maxsize=10_000)
def caption_key(text: str) -> str:
    """`Author`, `AUTHORS:` and `Author(s)` are one caption."""
    return text.casefold().strip(" :：*-–|").removesuffix("(s)").removesuffix("s")


class Surroundings:
    """Each answer is worked out once for all siblings, so that asking is cheap however many they are."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._places: dict[Node, Place] = {}
        self._edges: dict[Node, list[int]] = {}
        self._headers: dict[Node, Node | None] = {}

    def place(self, node: Node) -> Place:
        if node not in self._places:
            siblings = self.tree.siblings(node)
            totals, counts, heading = Counter(one.tag for one in siblings), Counter[str](), None
            for at, one in enumerate(siblings):
                counts[one.tag] += 1
                heads = self.is_heading(one)
                nth = counts[one.tag]
                self._places[one] = Place(at, nth, nth - totals[one.tag] - 1, None if heads else heading)
                heading = one if heads else heading
        return self._places[node]

    def is_heading(self, node: Node) -> bool:
        return node.end - node.start > 1 and (
            node.tag in HEADINGS or self.tree.text.endswith(COLONS, node.start, node.end)
        )

    def sibling(self, node: Node, step: int) -> Node | None:
        siblings, at = self.tree.siblings(node), self.place(node).at + step
        return siblings[at] if 0 <= at < len(siblings) else None

    def beside(self, node: Node, direction: int) -> Node | None:
        """The next sibling with words. An empty cell is not passed over, or values would shift into it."""
        for distance in range(1, _REACH + 1):
            other = self.sibling(node, direction * distance)
            if other is None or (other.tag == node.tag != TEXT):
                return other
            if other.end - other.start > 2 or any(map(str.isalnum, self.tree.text_of(other))):
                return other
        return None

    def column(self, cell: Node) -> Node | None:
        """The cell above this one in its table's first full row."""
        row = cell.parent
        if cell.tag not in _CELLS or not row or not row.parent or not (table := row.parent.parent):
            return None
        if table not in self._headers:
            rows = (one for part in self.tree.children(table) for one in self.tree.children(part))
            self._headers[table] = next((one for one in rows if len(self.tree.children(one)) > 1), None)
        header = self._headers[table]
        if header is None or header.index >= row.index:
            return None
        edges = self._left_edges(header)
        headings = self.tree.children(header)
        if headings[0].tag == "th" != headings[-1].tag:  # its captions are on the left, not above
            return None
        if edges[-1] != self._left_edges(row)[-1]:  # a cell from a row above reaches into this one
            return None
        return headings[bisect_right(edges, self._left_edges(row)[self.place(cell).at]) - 1]

    def caption(self, node: Node | None) -> str:
        """The node's text, if it is short enough to be a caption."""
        return self.tree.text_of(node) if node and node.end - node.start <= LONGEST_CAPTION else ""

    def _left_edges(self, row: Node) -> list[int]:
        if row not in self._edges:
            spans = (cell.attribute("colspan")[:3] for cell in self.tree.children(row))
            self._edges[row] = [0, *accumulate(max(int(span), 1) if span.isdecimal() else 1 for span in spans)]
        return self._edges[row]
