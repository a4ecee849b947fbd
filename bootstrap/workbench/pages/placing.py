"""Which record a clicked value belongs to. The user never says, so the page's tree must."""

from collections.abc import Sequence

from bootstrap.workbench.pages.rows import Row, Table
from bootstrap.wrappers.page import TEXT, Node
from bootstrap.wrappers.rules import Match


def row_for(table: Table, name: str, match: Match, fields: Sequence[str]) -> Row | None:
    """None if it starts a record. `fields` are those that have examples already, the first named first."""
    node, extent = table.node_of(match), match.extent(table.tree)

    def has_it(row: Row, field: str) -> bool:
        return any(cell.extent == extent for cell in table.cells(row, field))

    if not table.rows:
        return None
    if showing := next((row for row in table.rows if has_it(row, name)), None):
        return showing
    if not table.is_list:
        repeated = table.given.is_list is None and _repeats_record(table, table.rows[0], name, node)
        return None if repeated else table.rows[0]
    examples = [row for row in table.rows if row.own]
    # With one field, the lines of a single record may pass for a list. Another name for one shows the mistake.
    if name not in fields and examples and any(has_it(row, fields[0]) for row in table.rows):
        return _counterpart(table, _nearest(examples, node), node)
    unit = table.unit_of(node)
    if inside := next((row for row in table.rows if unit and row.node is unit[0]), None):
        swallowed = len(unit) > 1 and name == fields[0] and _has_twin(table, inside, name, node)
        return None if swallowed else inside
    around = next(one for one in node.lineage() if any(one.holds(row.node) for row in table.rows))
    near = [row for row in table.rows if around.holds(row.node)]
    if len(near) == 1 and not _has_twin(table, near[0], name, node):
        return near[0]
    if name in table.above:
        return next((row for row in near if row.node.index > node.index), near[-1])
    if name in fields:
        return None
    return _between(table, near, node, around)


def _counterpart(table: Table, example: Row, node: Node) -> Row:
    """The example, or the line at its place in the node's block, if the page has many such blocks."""

    def block(inner: Node) -> list[Row]:
        held = ([row for row in table.rows if one.holds(row.node)] for one in inner.lineage())
        return next((rows for rows in held if len(rows) > 1), table.rows)

    own, other = block(example.node), block(node)
    return other[own.index(example)] if len(own) == len(other) < len(table.rows) / 2 else example


def _between(table: Table, near: Sequence[Row], node: Node, around: Node) -> Row:
    """A new field stands among several records, or outside their list."""
    first, last = near[0].node, near[-1].node
    listing = next(one for one in first.lineage() if one.holds(last))
    if listing is not around:
        return _nearest([row for row in near if row.own] or near, node)
    earlier = [row for row in near if row.node.index < node.index]
    leads = any(_are_twins(node, other) for other in table.tree.nodes[around.index : first.index])
    return near[min(len(earlier), len(near) - 1)] if leads or not earlier else earlier[-1]


def _repeats_record(table: Table, row: Row, name: str, node: Node) -> bool:
    """A field's second value is a second record's, unless the two stand together apart from the other fields."""
    if not row.own.get(name) or not _has_twin(table, row, name, node):
        return False
    both = next(one for one in node.lineage() if one.holds(table.node_of(row.own[name][0])))
    others = [
        table.node_of(match) for other, matches in row.own.items() if other != name for match in matches
    ]
    return not others or all(map(both.holds, others))


def _has_twin(table: Table, row: Row, name: str, node: Node) -> bool:
    others = (_element(table.node_of(match)) for match in row.values(name))
    return any(other is not _element(node) and other.trail == _element(node).trail for other in others)


def _are_twins(node: Node, other: Node) -> bool:
    one, other = _element(node), _element(other)
    return one.tag == other.tag and one.classes == other.classes and one.trail == other.trail


def _element(node: Node) -> Node:
    return node.parent if node.tag == TEXT and node.parent else node


def _nearest(rows: Sequence[Row], node: Node) -> Row:
    return min(rows, key=lambda row: abs(row.node.index - node.index))
