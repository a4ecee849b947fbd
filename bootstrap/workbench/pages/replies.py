"""What the workbench's page is told."""

from collections.abc import Iterator
from itertools import islice

from bootstrap.errors import BootstrapError
from bootstrap.workbench.pages.rows import Table
from bootstrap.workbench.pages.sitting import Sitting, Stage
from bootstrap.wrappers.page import Node, Tree
from bootstrap.wrappers.rules import Extent

MOST_ROWS = 1_000
LONGEST_TITLE = 100
MOST_ATTRIBUTES = 40
LEVELS_UP, NODES_BELOW = 4, 30  # around a selection, whose attributes are offered

Reply = dict[str, object]

_LIKELIEST = ("href", "src", "content", "datetime", "title", "alt", "value")


def sheet(sitting: Sitting, at: int) -> Reply:
    stage, files = sitting.stage, sitting.files
    table, fields = stage.table(at), stage.marks.fields
    rows = [
        {
            "node": row.node.index,
            "nodes": [
                node.index for node in (table.unit_of(row.node) if table.is_list and row.found else ())
            ],
            "refused": any(row.node.holds(table.given.node(one)) for one in table.given.refused_records),
            "cells": [table.cells(row, name) for name in fields],
        }
        for row in table.rows[:MOST_ROWS]
    ]
    return {
        "page": at,
        "fields": fields,
        "isList": table.is_list,
        "rows": rows,
        "records": len(table.rows),
        "refused": [
            {"field": one.field, "extent": one.match.extent(table.tree)} for one in table.given.refused
        ],
        "refusedRecords": table.given.refused_records,
        "notes": stage.notes,
        "learned": stage.wrapper is not None,
        "file": files.wrapper.name,
        "kept": [path.name for path in files.kept],
        "undo": bool(sitting.done),
    }


def listing(stage: Stage) -> Iterator[Reply]:
    """Each page, with what shows that it needs a look."""
    for at, given in enumerate(stage.marks.pages):
        entry: Reply = {"id": given.page.id, "taught": given.teaches}
        try:
            table = stage.table(at)
        except BootstrapError:
            yield entry | {"title": "", "records": None, "lacks": []}
            continue
        found = [row for row in table.rows if row.found]
        lacks = [name for name in stage.marks.fields if found and not any(row.guessed(name) for row in found)]
        yield entry | {"title": _title(table.tree), "records": len(found), "lacks": lacks}


def attributes(table: Table, number: int) -> list[Reply]:
    """Those of a node and of the nodes around it, the likeliest to be wanted first."""
    node = table.given.node(number)
    near: list[Node] = [*table.tree.below(node)[:NODES_BELOW], *islice(node.lineage(), 1, LEVELS_UP + 1)]
    found = [
        (one, name, value)
        for one in near
        for name in one.attributes
        if name != "style" and not name.startswith("on") and (value := one.attribute(name))
    ]
    found.sort(key=lambda item: _LIKELIEST.index(item[1]) if item[1] in _LIKELIEST else len(_LIKELIEST))
    return [
        {"value": value, "extent": Extent(0, len(value), one.index, name)}
        for one, name, value in found[:MOST_ATTRIBUTES]
    ]


def _title(tree: Tree) -> str:
    titles = (tree.text_of(node) for tag in ("title", "h1") for node in tree.tagged.get(tag, [])[:1])
    return next(filter(None, titles), tree.text)[:LONGEST_TITLE]
