"""Separate a site's layout from its data by comparing pages, after RoadRunner (Crescenzi et al. 2001).

Pages are aligned level by level. Where their texts differ there is a field, where a node is only on some
there is an option, and where siblings repeat there is an iterator, whose items are aligned in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean, median

from bootstrap.wrappers.naming import is_advert, lasting_classes
from bootstrap.wrappers.page import INLINE, TEXT, Node, Tree
from bootstrap.wrappers.profiles import shape
from bootstrap.wrappers.surroundings import COLONS, Surroundings

ALIKE = 0.55  # how much of their structure the items of an iterator share
STEADY = 0.7  # of the rows, that have the same number of a kind of node
DEEPEST = 150
MOST_IN_A_RUN = 4
MOST_SKIPPED = 10  # siblings in a row
LINKS = {"a": "href", "img": "src"}
_FURNITURE = frozenset({"head", "nav", "footer", "select", "button", "noscript", "iframe", "svg"})

_PROSE = (INLINE - {"a", "label"}) | {TEXT}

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
            used = {symbols.get(node) for run in runs for node in run.nodes}
            groups = {symbol: group for symbol, group in groups.items() if symbol not in used}
        for symbol, group in groups.items():
            pairs = list(zip(rows, group, strict=True))
            if symbol in repeated:
                cells = [Cell(row.page, node, (*row.items, node)) for row, nodes in pairs for node in nodes]
                self._descend(cells, (*loops, Loop(len(loops))), depth)
                continue
            for cells in self._paired(pairs):
                self._descend(cells, loops, depth)

    def _paired(self, pairs: Sequence[tuple[_Row, list[Node]]]) -> list[list[Cell]]:
        """Like siblings, in columns. A row that has fewer leaves out the columns that it is least like."""
        longest, model = max(pairs, key=lambda pair: len(pair[1]))
        columns: list[list[Cell]] = [[] for _ in model]
        prints = [self._print(longest.page, node) for node in model] if len(model) > 1 else []
        for row, nodes in pairs:
            at = 0
            for number, node in enumerate(nodes):
                if spare := min(len(model) - at - (len(nodes) - number), MOST_SKIPPED):
                    own = self._print(row.page, node)
                    likeness = [_likeness(own, other) for other in prints[at : at + spare + 1]]
                    at += likeness.index(max(likeness))
                columns[at].append(Cell(row.page, node, row.items))
                at += 1
        return columns

    def _print(self, page: int, node: Node) -> set[tuple[str, ...]]:
        """Its structure, and the shapes of its first texts."""
        tree = self.trees[page]
        texts = [
            tree.text_of(one)
            for one in tree.nodes[node.index : min(node.last + 1, node.index + 40)]
            if one.tag == TEXT
        ]
        return self._form(page, node) | {(form,) for text in texts for form in (text, shape(text[:40]))}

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
        children = [(cell.page, self.trees[cell.page].children(cell.node)) for cell in cells]
        worded = [[(page, node) for node in nodes if node.start < node.end] for page, nodes in children]
        forms = {tuple(node.tag for _, node in nodes) for nodes in worded}
        if forms <= {(), (TEXT,)}:
            return True
        tags = {tag for form in forms for tag in form}
        texts = Counter(text for nodes in worded for text in {self.trees[p].text_of(n) for p, n in nodes})
        captioned = any(
            2 * count > len(cells) and text.endswith((*COLONS, ",")) for text, count in texts.items()
        )
        marked = TEXT in tags and len(tags) > 1 and tags <= _PROSE and not captioned
        return marked and (len(forms) > 2 or not tags.isdisjoint(("em", "mark")))

    def _symbols(self, rows: Sequence[_Row]) -> dict[Node, Symbol]:
        """Siblings that are otherwise alike are told apart by a caption: a text that most rows have once."""
        nodes = [(row, n) for row in rows for n in row.nodes if not self._is_furniture(row.page, n)]
        ids = Counter(node.attribute("id") for _, node in nodes)
        kinds = {node: (node.tag, self._name(row.page, node, ids)) for row, node in nodes}
        twins = {kind for row in rows for kind, n in Counter(map(kinds.get, row.nodes)).items() if n > 1}
        openings = {node: self._opening(row.page, node) for row, node in nodes}
        counts = Counter(text for row in rows for text in set(map(openings.get, row.nodes)))
        totals, captions = Counter(openings.values()), dict[Node | None, str]()
        for row, node in nodes:
            around, text = self.arounds[row.page], openings[node]
            leads = around.is_heading(node) or len(text) < node.end - node.start or node.tag == "td"
            shared = totals[text] == counts[text] >= max(2, len(rows) / 2)
            if text.endswith(COLONS) or (shared and leads):
                captions[node] = text
            elif captions.get(before := around.beside(node, -1)) == around.caption(before) != "":
                captions[node] = f"after {captions[before]}"
        return {node: (*kind, captions.get(node, "") * (kind in twins)) for node, kind in kinds.items()}

    def _is_furniture(self, page: int, node: Node) -> bool:
        # A whole page may be marked as having adverts.
        small = node.end - node.start < len(self.trees[page].text) / 4
        return node.tag in _FURNITURE or (small and is_advert(node))

    def _name(self, page: int, node: Node, ids: Counter[str]) -> str:
        if (id := node.attribute("id")) and ids[id] > 1:
            return f"#{id}"
        cells = str(len(self.trees[page].children(node))) if node.tag == "tr" else ""
        return "".join(lasting_classes(node)[:1]) or cells

    def _opening(self, page: int, node: Node) -> str:
        """Its first text, or the caption that this starts with."""
        tree = self.trees[page]
        inner = tree.nodes[node.index : min(node.last + 1, node.index + 8)]
        text = self.arounds[page].caption(next((one for one in inner if one.tag == TEXT), None))
        return text[: text.index(": ") + 1] if ": " in text[:25] and not node.classes else text

    def _iterates(self, rows: Sequence[_Row], group: list[list[Node]]) -> bool:
        counts = [len(nodes) for nodes in group if nodes]
        members = [(row.page, node) for row, nodes in zip(rows, group, strict=True) for node in nodes][:40]
        if max(counts) < 2 or members[0][1].tag in ("td", "th"):
            return False
        forms = [self._form(page, node) for page, node in members]
        # Something else, such as a banner, may stand between two items.
        nearest = (
            max(_likeness(one, other) for other in forms[at : at + 2]) for at, one in enumerate(forms[:-1], 1)
        )
        if median(nearest) < ALIKE:
            return False
        # As many on every page, and nothing inside them, is a row of fields.
        varies, rich = max(Counter(counts).values()) < STEADY * len(counts), fmean(map(len, forms)) > 3
        return (varies and (rich or max(counts) > 2)) or (
            (len(set(counts)) > 1 and members[0][1].tag in ("a", "li"))
            or max(counts) >= (3 if rich or len(rows) == 1 else 6)
        )

    def _form(self, page: int, node: Node) -> set[tuple[str, ...]]:
        inner = self.trees[page].nodes[node.index + 1 : min(node.last + 1, node.index + 200)]
        return {
            (),
            *((one.parent.tag if one.parent else "", one.tag, *lasting_classes(one)[:1]) for one in inner),
        }

    def _runs(self, rows: Sequence[_Row], symbols: dict[Node, Symbol], repeated: list[Symbol]) -> list[_Row]:
        """Kinds of sibling that take turns make up items with no element of their own."""
        for leader in repeated:
            runs = [run for row in rows for run in _divided(row, symbols, leader)]
            worded = [{symbols.get(n) for n in run.nodes if n.end - n.start > 2} for run in runs]
            partners = Counter(symbol for kinds in worded for symbol in kinds if symbol in repeated)
            sizes = Counter(symbols.get(node) for run in runs for node in run.nodes)
            # Many of one kind in each run are items of their own, in groups under headings.
            grouped = any(sizes[one] > MOST_IN_A_RUN * len(runs) for one in partners)
            if partners[leader] and not grouped and sum(n > ALIKE * len(runs) for n in partners.values()) > 1:
                return runs
        return []


def _likeness(one: set[tuple[str, ...]], other: set[tuple[str, ...]]) -> float:
    return len(one & other) / len(one | other)


def _divided(row: _Row, symbols: dict[Node, Symbol], leader: Symbol) -> Iterator[_Row]:
    starts = [at for at, node in enumerate(row.nodes) if symbols.get(node) == leader]
    for start, end in pairwise([*starts, len(row.nodes)]):
        yield replace(row, nodes=row.nodes[start:end], items=(*row.items, row.nodes[start]))


def slots_of(trees: Sequence[Tree]) -> list[Slot]:
    """Every place where the pages, or the items of one of their lists, differ."""
    aligner = _Aligner(trees, [Surroundings(tree) for tree in trees])
    aligner.align([_Row(page, tree.children(tree.nodes[0])) for page, tree in enumerate(trees)], (), 0)
    return aligner.slots
