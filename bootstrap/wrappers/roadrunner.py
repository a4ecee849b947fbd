"""Separate a site's layout from its data by comparing pages, after RoadRunner (Crescenzi et al. 2001).

Pages are aligned level by level. Where their texts differ there is a field, where a node is only on some
there is an option, and where siblings repeat there is an iterator, whose items are aligned in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean

from bootstrap.wrappers.naming import lasting_classes
from bootstrap.wrappers.page import INLINE, TEXT, Node, Tree
from bootstrap.wrappers.surroundings import Surroundings

ALIKE = 0.55  # how much of their structure the items of an iterator share
DEEPEST = 150
LINKS = {"a": "href", "img": "src"}
_FURNITURE = frozenset({"head", "nav", "footer", "select", "button", "noscript", "iframe", "svg"})

Symbol = tuple[str, str, str]  # a tag, a class and a caption


@dataclass(frozen=True)
class Cell:
    page: int
    node: Node
    items: tuple[Node, ...]  # the start of its item in each iterator around it


@dataclass(frozen=True, eq=False)
class Loop:
    depth: int  # iterators around it


@dataclass(frozen=True, eq=False)
class Slot:
    """A place in the layout whose text, or attribute, differs."""

    cells: Sequence[Cell]
    loops: tuple[Loop, ...]
    attribute: str = ""


@dataclass(frozen=True)
class _Row:
    """Siblings, to be aligned with those of other pages or other items."""

    page: int
    nodes: Sequence[Node]
    items: tuple[Node, ...] = ()


@dataclass
class _Aligner:
    trees: Sequence[Tree]
    arounds: Sequence[Surroundings]
    slots: list[Slot] = field(default_factory=list)

    def align(self, rows: Sequence[_Row], loops: tuple[Loop, ...], depth: int) -> None:
        symbols = self._symbols(rows)
        groups: dict[Symbol, list[list[Node]]] = defaultdict(lambda: [[] for _ in rows])
        for at, row in enumerate(rows):
            for node in row.nodes:
                if node in symbols:
                    groups[symbols[node]][at].append(node)
        repeated = [symbol for symbol, group in groups.items() if self._iterates(rows, group)]
        if len(repeated) > 1 and (runs := self._runs(rows, symbols, repeated)):
            self.align(runs, (*loops, Loop(len(loops))), depth + 1)
            groups = {s: g for s, g in groups.items() if s not in {symbols.get(n) for r in runs for n in r.nodes}}
        for symbol, group in groups.items():
            pairs = list(zip(rows, group, strict=True))
            if symbol in repeated:
                cells = [Cell(row.page, node, (*row.items, node)) for row, nodes in pairs for node in nodes]
                self._descend(cells, (*loops, Loop(len(loops))), depth)
                continue
            for nth in range(max(map(len, group))):
                cells = [Cell(row.page, nodes[nth], row.items) for row, nodes in pairs if nth < len(nodes)]
                self._descend(cells, loops, depth)

    def _descend(self, cells: Sequence[Cell], loops: tuple[Loop, ...], depth: int) -> None:
        link = LINKS.get(cells[0].node.tag, "")
        if link and len({cell.node.attribute(link) for cell in cells}) > 1:
            self.slots.append(Slot(cells, loops, link))
        if len({self.trees[cell.page].text_of(cell.node) for cell in cells}) > 1 and self._is_value(cells):
            self.slots.append(Slot(cells, loops))
        elif depth < DEEPEST and (len(cells) < 2 or not self._is_constant(cells)):
            rows = [_Row(cell.page, self.trees[cell.page].children(cell.node), cell.items) for cell in cells]
            self.align(rows, loops, depth + 1)

    def _is_constant(self, cells: Sequence[Cell]) -> bool:
        texts = {self.trees[cell.page].text_of(cell.node) for cell in cells}
        return len(texts) == 1 and texts != {""}

    def _is_value(self, cells: Sequence[Cell]) -> bool:
        """A text, or prose in which words are marked up now here and now there."""
        inner = [self.trees[cell.page].below(cell.node)[1:] for cell in cells]
        forms = Counter(tuple(node.tag for node in nodes if node.start < node.end) for nodes in inner)
        if all(set(form) <= {TEXT} and len(form) <= 1 for form in forms):
            return True
        marks = {(node.tag, *lasting_classes(node)[:1]) for nodes in inner for node in nodes if node.start < node.end}
        texts = Counter(
            text
            for cell, nodes in zip(cells, inner, strict=True)
            for text in {self.trees[cell.page].text_of(node) for node in nodes if node.parent is cell.node}
        )
        captioned = any(2 * count > len(cells) and text.endswith((":", "：", ",")) for text, count in texts.items())
        direct = any(n.tag == TEXT and n.parent is c.node for c, nodes in zip(cells, inner, strict=True) for n in nodes)
        highlights = {mark[0] for mark in marks} - {TEXT}
        varies = len(forms) > 1 or highlights <= {"em", "mark"}
        return direct and varies and not captioned and len(marks) <= 2 and highlights <= INLINE - {"a"} and bool(highlights)

    def _symbols(self, rows: Sequence[_Row]) -> dict[Node, Symbol]:
        """A caption is a text that most rows have once. It tells apart nodes that are otherwise alike."""
        nodes = [(row.page, node) for row in rows for node in row.nodes if node.tag not in _FURNITURE]
        openings = {node: self._opening(page, node) for page, node in nodes}
        counts = Counter(text for row in rows for text in {openings.get(node) for node in row.nodes})
        totals = Counter(openings.values())
        symbols = {}
        for page, node in nodes:
            around, text, caption = self.arounds[page], openings[node], ""
            heading = around.beside(node, -1)
            shared = len(rows) > 1 and counts[text] >= max(2, len(rows) / 2) and totals[text] == counts[text]
            if text.endswith((":", "：")) or (shared and (around.is_heading(node) or len(text) < node.end - node.start)):
                caption = text if totals[text] == counts[text] else ""
            elif heading in symbols and symbols[heading][2] == self.trees[page].text_of(heading) != "":
                caption = f"after {symbols[heading][2]}"
            symbols[node] = node.tag, "".join(lasting_classes(node)[:1]), caption
        return symbols

    def _opening(self, page: int, node: Node) -> str:
        tree = self.trees[page]
        first = next((one for one in tree.nodes[node.index : min(node.last + 1, node.index + 8)] if one.tag == TEXT), None)
        text = self.arounds[page].caption(first)
        return text[: text.index(": ") + 1] if ": " in text[:25] and node.tag in ("li", "p", "div") and not node.classes else text

    def _iterates(self, rows: Sequence[_Row], group: list[list[Node]]) -> bool:
        counts = [len(nodes) for nodes in group if nodes]
        members = [(row.page, node) for row, nodes in zip(rows, group, strict=True) for node in nodes][:40]
        if max(counts) < 2 or members[0][1].tag in ("td", "th"):
            return False
        forms = [self._form(page, node) for page, node in members]
        if fmean(len(one & other) / len(one | other) for one, other in pairwise(forms)) < ALIKE:
            return False
        # As many on every page, and nothing inside them, is a row of fields.
        varies, rich = len(set(counts)) > 1, fmean(map(len, forms)) > 3
        return (varies and (rich or max(counts) > 2 or members[0][1].tag in ("a", "li"))) or (
            max(counts) >= (3 if rich or len(rows) == 1 else 6)
        )

    def _form(self, page: int, node: Node) -> set[tuple[str, ...]]:
        inner = self.trees[page].nodes[node.index + 1 : min(node.last + 1, node.index + 200)]
        return {(), *((one.parent.tag if one.parent else "", one.tag, *lasting_classes(one)[:1]) for one in inner)}

    def _runs(self, rows: Sequence[_Row], symbols: dict[Node, Symbol], repeated: list[Symbol]) -> list[_Row]:
        """Kinds of sibling that take turns make up items with no element of their own."""
        for leader in repeated:
            runs = [run for row in rows for run in _divided(row, symbols, leader)]
            worded = [{symbols.get(n) for n in run.nodes if n.end - n.start > 2} for run in runs]
            partners = Counter(symbol for kinds in worded for symbol in kinds if symbol in repeated)
            if partners[leader] and sum(count > 0.6 * len(runs) for count in partners.values()) > 1:
                # Items that have an element of their own come in groups under a heading.
                if all(sum(symbols.get(n) == s for r in runs for n in r.nodes) < 2 * len(runs) or s[0] == TEXT for s in partners):
                    return runs
        return []


def _divided(row: _Row, symbols: dict[Node, Symbol], leader: Symbol) -> Iterator[_Row]:
    starts = [at for at, node in enumerate(row.nodes) if symbols.get(node) == leader]
    for start, end in pairwise([*starts, len(row.nodes)]):
        yield replace(row, nodes=row.nodes[start:end], items=(*row.items, row.nodes[start]))


def slots_of(trees: Sequence[Tree]) -> list[Slot]:
    """Every place where the pages, or the items of one of their lists, differ."""
    aligner = _Aligner(trees, [Surroundings(tree) for tree in trees])
    aligner.align([_Row(page, tree.children(tree.nodes[0])) for page, tree in enumerate(trees)], (), 0)
    return aligner.slots
