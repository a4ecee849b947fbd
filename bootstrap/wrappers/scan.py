"""Find the nodes that a path selects, within a fixed allowance of work."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.page import TEXT, Node, Page, Tree
from bootstrap.wrappers.paths import ANY, Step, Test, TreePath
from bootstrap.wrappers.profiles import shape
from bootstrap.wrappers.surroundings import Surroundings, caption_key

STEPS, STEPS_A_CHARACTER = 200_000, 20  # the work that is allowed on a page
CHARACTERS_A_STEP = 20  # reading so much text costs as much as looking at one node
DIGIT = re.compile(r"\d")

Unit = Sequence[Node]  # the siblings that make up one record; mostly a single element


class Allowance:
    """The work that a wrapper may do on one page, counted in looks at a node."""

    def __init__(self, page: Page | None = None) -> None:
        """With no page there is no limit."""
        self.left = STEPS + STEPS_A_CHARACTER * len(page.source) if page else math.inf

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise BootstrapError(
                "takes this wrapper more work than the limit for a page of its size. "
                "Narrow the wrapper's paths, or learn it again."
            )


class Scan:
    """One pass of a wrapper over a tree. It knows where the records are, once they have been marked."""

    def __init__(self, tree: Tree, allowance: Allowance | None = None) -> None:
        self.tree, self.around, self.spend = tree, Surroundings(tree), (allowance or Allowance()).spend
        self.tops: dict[Node, int] = {}  # each record's own nodes, numbered from 1 by tag
        self.owners: list[int | None] = []  # for each node, the innermost record that holds it
        self._kinds: dict[str, list[int]] = {}

    def mark(self, units: Sequence[Unit]) -> None:
        """`units` are in page order."""
        self.tops, self.owners = {}, [None] * len(self.tree.nodes)
        for number, unit in enumerate(units):
            counts: dict[str, int] = {}
            for node in unit:
                self.tops[node] = counts[node.tag] = counts.get(node.tag, 0) + 1
            first, size = unit[0].index, unit[-1].last + 1 - unit[0].index
            self.spend(size / CHARACTERS_A_STEP)
            self.owners[first : first + size] = [number] * size

    def units(self, starts: Sequence[Node], run: bool) -> list[Unit]:
        """In a run, a record takes in the siblings after its start, up to one that is or holds another."""
        if not run:
            return [[start] for start in starts]
        units: list[Unit] = []
        for start, following in zip(starts, [*starts[1:], None], strict=False):
            unit = [start]
            while (node := self.around.sibling(unit[-1], 1)) and not (
                following and node.last >= following.index
            ):
                unit.append(node)
            units.append(unit)
        return units

    def is_in_run(self, top: Node) -> bool:
        others = (self.around.sibling(top, step) for step in (-1, 1))
        return any(other and self.owners[other.index] == self.owners[top.index] for other in others)

    def select(self, path: TreePath) -> list[Node]:
        """In page order. Each step looks at a node at most once."""
        found: list[Node] = []
        for number, step in enumerate(path.steps):
            if step.child:
                nodes = [child for node in found for child in self.tree.children(node)]
                self.spend(len(nodes))
                nodes = [node for node in nodes if step.tag in (node.tag, ANY)]
            else:
                nodes = self.tree.nodes if step.tag == ANY else self.tree.tagged.get(step.tag, [])
                self.spend(len(nodes))
                nodes = list(_inside(nodes, found)) if number else nodes
            for test in step.tests:
                self.spend(len(nodes))
                check = _CHECKS[test.kind]
                nodes = [node for node in nodes if check(self, node, test) != test.negated]
            if not (found := nodes):
                break
        return sorted(found, key=attrgetter("index"))

    def passes(self, node: Node, test: Test) -> bool:
        return _CHECKS[test.kind](self, node, test) != test.negated

    def fits(self, node: Node, step: Step) -> bool:
        self.spend(1 + len(step.tests))
        return step.tag in (node.tag, ANY) and all(self.passes(node, test) for test in step.tests)

    def has(self, node: Node, kind: str) -> bool:
        """Whether a descendant is of this kind, as `a` or `a.title`."""
        if kind not in self._kinds:
            tag, _, name = kind.partition(".")
            step = Step(tag, (Test(".", name),) if name else ())
            self._kinds[kind] = [one.index for one in self.select(TreePath((step,)))]
        numbers = self._kinds[kind]
        return bisect_right(numbers, node.last) > bisect_right(numbers, node.index)

    def read(self, node: Node, attribute: str = "") -> str:
        text = (node.attributes.get(attribute) or "") if attribute else self.tree.text_of(node)
        self.spend(len(text) / CHARACTERS_A_STEP)
        return text

    def is_caption(self, node: Node | None, test: Test) -> bool:
        return (
            node is not None
            and bool(text := self.around.caption(node))
            and caption_key(text) == caption_key(test.value)
        )


def shape_of(scan: Scan, node: Node) -> str:
    """Only a short text has one."""
    return shape(scan.around.caption(node))


def _inside(nodes: list[Node], holders: list[Node]) -> Iterable[Node]:
    number, reached = attrgetter("index"), -1
    for holder in sorted(holders, key=number):
        if holder.index > reached:
            reached = holder.last
            yield from nodes[
                bisect_right(nodes, holder.index, key=number) : bisect_right(nodes, reached, key=number)
            ]


def _has_class(scan: Scan, node: Node, test: Test) -> bool:
    return (
        test.value in (node.attributes.get("class") or "") and test.value in scan.read(node, "class").split()
    )


def _starts(scan: Scan, node: Node, test: Test) -> bool:
    scan.spend(len(test.value) / CHARACTERS_A_STEP)
    opening = scan.tree.text[node.start : min(node.end, node.start + len(test.value))]
    return opening.casefold() == test.value.casefold()


def _is_nth(scan: Scan, node: Node, test: Test) -> bool:
    place = scan.around.place(node)
    return int(test.value) in (place.nth, place.nth_last)


def _adjoins(scan: Scan, node: Node, test: Test) -> bool:
    other = scan.around.sibling(node, -1 if test.kind == "follows" else 1)
    return other is not None and (test.value == other.tag or (test.value == ANY and other.tag != TEXT))


_CHECKS: dict[str, Callable[[Scan, Node, Test], bool]] = {
    ".": _has_class,
    ".*": lambda scan, node, test: any(
        name.startswith(test.value) for name in scan.read(node, "class").split()
    ),
    "#": lambda scan, node, test: node.attributes.get("id") == test.value,
    "[]": lambda scan, node, test: test.attribute in node.attributes,
    "=": lambda scan, node, test: node.attributes.get(test.attribute) == test.value,
    "*=": lambda scan, node, test: test.value in scan.read(node, test.attribute),
    "after": lambda scan, node, test: scan.is_caption(scan.around.beside(node, -1), test),
    "before": lambda scan, node, test: scan.is_caption(scan.around.beside(node, 1), test),
    "under": lambda scan, node, test: scan.is_caption(scan.around.heading(node), test),
    "column": lambda scan, node, test: scan.is_caption(scan.around.column(node), test),
    "starts": _starts,
    "contains": lambda scan, node, test: test.value in scan.read(node),
    "like": lambda scan, node, test: shape_of(scan, node) == test.value,
    "digits": lambda scan, node, test: bool(DIGIT.search(scan.read(node))),
    "nth": _is_nth,
    "record": lambda scan, node, test: node in scan.tops and test.value in ("", str(scan.tops[node])),
    "has": lambda scan, node, test: scan.has(node, test.value),
    "follows": _adjoins,
    "precedes": _adjoins,
}
