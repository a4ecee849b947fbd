"""A page's records as the user sees them: what the wrapper finds, joined with the user's own examples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bootstrap.wrappers.examples import ExamplePage
from bootstrap.wrappers.layouts import Record, TreeLayout, Values
from bootstrap.wrappers.page import Node
from bootstrap.wrappers.rules import Extent, Match
from bootstrap.wrappers.scan import Allowance, Scan

# `missed` is the user's, though the wrapper does not find it. `refused` is found in spite of the user.
Standing = Literal["own", "guess", "missed", "refused"]


@dataclass(frozen=True)
class Cell:
    value: str
    extent: Extent
    standing: Standing


@dataclass(frozen=True, eq=False)
class Row:
    node: Node
    found: Record | None = None
    example: int | None = None  # among the page's
    own: Mapping[str, Values] = field(default_factory=dict)

    def guessed(self, name: str) -> Values:
        return self.found.fields.get(name, ()) if self.found else ()

    def values(self, name: str) -> Values:
        return self.own.get(name) or self.guessed(name)


class Table:
    def __init__(self, given: ExamplePage, layout: TreeLayout | None) -> None:
        """There is no `layout` before the first example, or if none could be learned."""
        self.given, self.tree, self.layout = given, given.page.tree, layout
        self.is_list = layout.is_list if layout else bool(given.is_list) or len(given.records) > 1
        self.above = {one.name for one in layout.fields if one.above} if layout else set()
        self._scan = Scan(self.tree)
        found = layout.records(given.page, Allowance(given.page)) if layout else []
        self._units = layout.units(self._scan, layout.is_renamed(self.tree)) if layout else []
        self._refused = {(one.field, one.match.extent(self.tree)) for one in given.refused}
        self.rows = sorted(self._joined(found), key=lambda row: row.node.index)

    def node_of(self, match: Match) -> Node:
        return self.tree.nodes[match.node or 0]

    def unit_of(self, node: Node) -> Sequence[Node]:
        """The innermost record that the wrapper sees around a node, or nothing."""
        number = self._scan.owners[node.index] if self._units else None
        return () if number is None else self._units[number]

    def cells(self, row: Row, name: str) -> list[Cell]:
        unfound = {match.value: match for match in row.own.get(name, ())}
        cells = []
        for match in row.guessed(name):
            own, extent = unfound.pop(match.value, None), match.extent(self.tree)
            standing: Standing = "own" if own else "refused" if (name, extent) in self._refused else "guess"
            cells.append(Cell(match.value, (own or match).extent(self.tree), standing))
        return cells + [Cell(one.value, one.extent(self.tree), "missed") for one in unfound.values()]

    def _joined(self, found: Sequence[Record]) -> Iterator[Row]:
        unclaimed = {self.tree.nodes[record.node or 0]: record for record in found}
        for number, example in enumerate(self.given.records):
            own = {name: tuple(filter(None, map(self.given.find, vs))) for name, vs in example.fields.items()}
            nodes = [self.node_of(m) for name in sorted(own, key=self.above.__contains__) for m in own[name]]
            if nodes:
                unit = self.unit_of(nodes[0])
                record = unclaimed.pop(unit[0], None) if unit else None
                yield Row(unit[0] if record else nodes[0], record, number, own)
        yield from (Row(node, record) for node, record in unclaimed.items())
