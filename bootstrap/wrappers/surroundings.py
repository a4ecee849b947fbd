"""What stands around a node: its place among its siblings, its captions, and its column's heading."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from bootstrap.wrappers.page import TEXT, Node, Tree

LONGEST_CAPTION = 60
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "th", "label", "legend", "b", "strong"})
COLONS = (":", "：")
_REACH = 4  # siblings that may stand between a caption and its value, such as a colon and a line break
_CELLS = ("td", "th")
_WIDEST = 200  # columns


@dataclass(slots=True)
class Place:
    nth: int  # among the siblings with its tag, from 1
    nth_last: int  # the same, from -1


@lru_cache(maxsize=10_000)
def caption_key(text: str) -> str:
    """`Author`, `AUTHORS:` and `Author(s)` are one caption."""
    return text.casefold().strip(" :：*-–|").removesuffix("(s)").removesuffix("s")


class Surroundings:
    """Each answer is worked out once for all siblings, so that asking is cheap however many they are."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._places: dict[Node, Place] = {}
        self._headings: dict[Node, Node | None] = {}
        self._tables: dict[Node, dict[Node, Node]] = {}

    def place(self, node: Node) -> Place:
        if node not in self._places:
            groups = defaultdict(list)
            for one in self.tree.siblings(node):
                groups[one.tag].append(one)
            for alike in groups.values():
                self._places |= {one: Place(at + 1, at - len(alike)) for at, one in enumerate(alike)}
        return self._places[node]

    def heading(self, node: Node) -> Node | None:
        """The nearest earlier sibling that reads as a heading, unless the node does so itself."""
        if node not in self._headings:
            last = None
            for one in self.tree.siblings(node):
                heads = self.is_heading(one)
                self._headings[one] = None if heads else last
                last = one if heads else last
        return self._headings[node]

    def is_heading(self, node: Node) -> bool:
        return node.end - node.start > 1 and (
            node.tag in HEADINGS or self.tree.text.endswith(COLONS, node.start, node.end)
        )

    def sibling(self, node: Node, step: int) -> Node | None:
        """The next one, or with a `step` of -1 the one before."""
        if not (parent := node.parent):
            return None
        if step > 0:
            return self.tree.nodes[node.last + 1] if node.last < parent.last else None
        other = self.tree.nodes[node.index - 1]
        while other is not parent and other.parent and other.parent is not parent:
            other = other.parent
        return None if other is parent else other

    def beside(self, node: Node, direction: int) -> Node | None:
        """The next sibling with words. An empty cell is not passed over, or values would shift into it."""
        last = node
        for _ in range(_REACH):
            other = self.sibling(last, direction)
            if other is None or (other.tag == node.tag != TEXT):
                return other
            last = other
            if other.end - other.start > 2 or any(map(str.isalnum, self.tree.text_of(other))):
                return other
        return None

    def column(self, cell: Node) -> Node | None:
        """The cell above this one in its table's first full row."""
        if cell.tag not in _CELLS or not (table := next(islice(cell.lineage(), 3, None), None)):
            return None
        if table not in self._tables:
            self._tables[table] = dict(self._headed(table))
        return self._tables[table].get(cell)

    def is_key(self, node: Node) -> bool:
        """Whether it is the first half of one of several like pairs, as in a table of properties."""
        if not (pair := node.parent) or self.tree.children(pair)[0] is not node:
            return False
        rows = filter(None, (self.sibling(pair, -1), self.sibling(pair, 1)))
        like = any(row.tag == pair.tag and len(self.tree.children(row)) == 2 for row in rows)
        return like and len(self.tree.children(pair)) == 2

    def caption(self, node: Node | None) -> str:
        """The node's text, if it is short enough to be a caption."""
        return self.tree.text_of(node) if node and node.end - node.start <= LONGEST_CAPTION else ""

    def _headed(self, table: Node) -> Iterator[tuple[Node, Node]]:
        """Each cell with its heading. One that runs under several headings has none."""
        headings: dict[int, Node] = {}
        reached: dict[int, int] = {}  # for each column, the last row that a cell from above fills
        rows = (row for part in self.tree.children(table) for row in self.tree.children(part))
        for number, row in enumerate(rows):
            cells, column, own = self.tree.children(row), 0, dict[int, Node]()
            for cell in cells[:_WIDEST]:
                while reached.get(column, -1) >= number:
                    column += 1
                columns = range(column, min(column + _span(cell, "colspan"), _WIDEST))
                if columns and column in headings and headings.get(columns[-1]) is headings[column]:
                    yield cell, headings[column]
                reached |= dict.fromkeys(columns, number + _span(cell, "rowspan") - 1)
                own |= dict.fromkeys(columns, cell)
            if not headings and len(cells) > 1:
                if cells[0].tag == "th" != cells[-1].tag:  # its captions are on the left, not above
                    return
                headings = own


def _span(cell: Node, name: str) -> int:
    written = (cell.attributes.get(name) or "").strip()[:4]
    return max(int(written), 1) if written.isdecimal() else 1
