"""Find the records that the user did not list, by their likeness to those that were."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from bootstrap.wrappers.division import Division, Listed
from bootstrap.wrappers.naming import is_advert, lasting_classes, stem_of
from bootstrap.wrappers.page import TEXT, Node
from bootstrap.wrappers.scan import DIGIT, Scan, Unit
from bootstrap.wrappers.surroundings import COLONS, Surroundings

LARGEST_UNIT = 2_000  # nodes that are compared

# The tags from a node up to its record, its class or column, and its caption.
Mark = tuple[tuple[str, ...], str, str]


def lookalikes(division: Division, scan: Scan, share: float = 0.5) -> list[Unit]:
    """Units in the same kind of place as the examples, that have a place for this `share` of their fields."""
    listed, starts = division.listed, [one.unit[0] for one in division.listed]
    tag, fields, trails = starts[0].tag, _field_marks(listed), dict[tuple[str, ...], list[Node]]()
    for start in starts:
        trails.setdefault(start.trail, []).append(start)
    adverts = any(is_advert(node) for start in starts for node in list(start.lineage())[:3])
    named = set.intersection(*(set(lasting_classes(start)) for start in starts))
    units = division.runs[scan] if division.runs else [[node] for node in scan.tree.tagged.get(tag, ())]
    found: list[Unit] = []
    reach = -1  # the last node of the records so far, since one may be nested in another
    for unit in units:
        start = unit[0]
        if start in starts:
            reach = max(reach, start.last)
            continue
        akin = not named or not named.isdisjoint(lasting_classes(start))
        nested = akin and (start.index <= reach or len(trails) > 1)
        if not (_is_placed_like(start, trails) or (nested and len(fields) > 1)):
            continue
        if not adverts and any(map(is_advert, list(start.lineage())[:3])):
            continue
        if is_header(scan.around, start):
            continue
        marks = set(_marks(scan, unit))
        if sum(not marks.isdisjoint(own) for own in fields) >= share * len(fields):
            found.append(unit)
            reach = max(reach, start.last)
    return found


def is_header(around: Surroundings, row: Node) -> bool:
    """A header row that is not marked as one: the first, with no digit, above one that has some."""
    if row.tag != "tr" or around.place(row).nth > 1 or not (second := around.sibling(row, 1)):
        return False
    tree = around.tree
    if len(tree.children(row)) != len(tree.children(second)):
        return False
    return not DIGIT.search(tree.text_of(row)) and bool(DIGIT.search(tree.text_of(second)))


def _is_placed_like(node: Node, trails: Mapping[tuple[str, ...], Sequence[Node]]) -> bool:
    """The same tags lead to it, and no ancestor is named otherwise than the examples' is."""
    if (trail := node.trail) not in trails:
        return False
    own = list(node.lineage())[1:]
    examples = [list(start.lineage())[1:] for start in trails[trail][:10]]
    for ancestor, others in zip(own, zip(*examples, strict=True), strict=True):
        if ancestor in others:
            return True
        varies = len(set(others)) > len({other.parent for other in others})
        names = [_names(other) for other in others]
        if not varies and not any(known == _names(ancestor) or known & _names(ancestor) for known in names):
            return False
    return True


def _names(node: Node) -> set[str]:
    return set(lasting_classes(node)) or {stem_of(node.attribute("id")).rstrip("0123456789")} - {""}


def _field_marks(listed: Sequence[Listed]) -> list[set[Mark]]:
    """For each field that stands inside the examples, where it does."""
    fields: dict[str, set[Mark]] = {}
    for one in listed:
        for name, targets in one.targets.items():
            inside = [o for t in targets for o in t.occurrences if any(top.holds(o.node) for top in one.unit)]
            for found in (o for o in inside if o.weight == inside[0].weight):
                node = found.node
                # A word that is marked up in one record need not be in the next.
                while node not in one.unit and node.parent and _is_only_part(node, node.parent):
                    node = node.parent
                fields.setdefault(name, set()).add(_mark(one.scan, node, one.unit))
    return list(fields.values())


def _is_only_part(node: Node, parent: Node) -> bool:
    marked = node.tag in (TEXT, "em", "mark", "b", "strong") or (node.tag == "span" and parent.tag == "a")
    return marked and (node.start, node.end) == (parent.start, parent.end)


def _marks(scan: Scan, unit: Unit) -> Iterator[Mark]:
    for node in scan.tree.nodes[unit[0].index : min(unit[-1].last + 1, unit[0].index + LARGEST_UNIT)]:
        if node.start < node.end or node.attributes:
            yield _mark(scan, node, unit)


def _mark(scan: Scan, node: Node, unit: Unit) -> Mark:
    tags = tuple(one.tag for one in takewhile(lambda one: one is not unit[0].parent, node.lineage()))
    caption = "" if node is unit[0] else scan.around.caption(scan.around.beside(node, -1))
    cell = str(scan.around.place(node).nth) if node.tag == "td" and node is not unit[0] else ""
    return tags, "".join(lasting_classes(node)[:1]) or cell, caption if caption.endswith(COLONS) else ""
