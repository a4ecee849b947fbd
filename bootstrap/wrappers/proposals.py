"""Make fields of the places where a site's pages differ, and give them names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.examples import Example, ExamplePage, Value
from bootstrap.wrappers.finding import folded, shared_start
from bootstrap.wrappers.likeness import is_header
from bootstrap.wrappers.naming import is_look, lasting_classes
from bootstrap.wrappers.page import Node, Page
from bootstrap.wrappers.roadrunner import Cell, Loop, Slot, slots_of
from bootstrap.wrappers.surroundings import Surroundings

MOST_FIELDS = 30
LEAST_FILLED = 0.3  # of the records
LONGEST_VALUE = 2_000
TELLING_LENGTH = 60  # a longer value is no more of a field for its length
KNOWN_SHARE = 0.15  # of a field's different values, that a lexicon must have to name it
CAPTIONED_FIELDS = 3  # from so many, each is a reason to think that a page is about one thing
FULL_RECORD = 5  # a list counts for less until its items have about so many texts
LIST_LEAD = 0.33  # otherwise its list need only hold this much data for each part in the rest of it

Key = tuple[int, Node | None]  # a record: its page, and where it starts in a list
Lexicons = Mapping[str, Collection[str]]


@dataclass(frozen=True, eq=False)
class Column:
    values: Mapping[Key, Sequence[Value]]
    caption: str  # what the page calls it, if anything
    hint: str  # what its markup calls it
    name: str = ""

    @property
    def texts(self) -> list[str]:
        return [value.text for values in self.values.values() for value in values]

    @property
    def promise(self) -> float:
        """A field that users want tends to be on every page, once, with a name."""
        single, short = len(self.texts) == len(self.values), max(map(len, self.texts)) < 2 * TELLING_LENGTH
        called = 3 if self.hint == "title" else 2 if self.caption else bool(self.hint)
        return len(self.values) * (1 + called + single + short)

    @property
    def weight(self) -> int:
        return sum(min(len(text), TELLING_LENGTH) for text in set(self.texts))


@dataclass(frozen=True)
class Proposal:
    pages: Sequence[Page]
    columns: Sequence[Column]
    is_list: bool

    def examples(self, type: str) -> list[ExamplePage]:
        keys = {key for column in self.columns for key in column.values}
        records = defaultdict(list)
        for key in sorted(keys, key=lambda key: key[1].index if key[1] else 0):
            fields = {column.name: column.values.get(key, ()) for column in self.columns}
            records[key[0]].append(Example(fields, type))
        return [ExamplePage(page, records[number]) for number, page in enumerate(self.pages)]


def propose(pages: Sequence[Page], is_list: bool | None) -> Proposal:
    """The columns of the pages' main list, or of the pages themselves. They have no names yet."""
    arounds = [Surroundings(page.tree) for page in pages]
    slots = slots_of([page.tree for page in pages])
    inside: dict[Loop | None, list[Slot]] = defaultdict(list)
    widths = Counter(slot.loops[-1] for slot in slots if slot.loops and not slot.attribute)
    for slot in slots:
        inside[slot.loops[-1] if slot.loops else None].append(slot)
        # An iterator of single values, such as authors, is also one field of whatever holds it.
        if slot.loops and widths[slot.loops[-1]] == 1 and not slot.attribute:
            inside[slot.loops[-2] if len(slot.loops) > 1 else None].append(slot)
    own = _columns([slot for slot in inside.pop(None, []) if not slot.attribute], None, arounds)
    lists = [_columns(found, loop, arounds) for loop, found in inside.items()]
    main = max(lists, key=_list_weight, default=[])
    if is_list is None:
        single = [column for column in own if len(column.texts) == len(column.values)]
        captioned = sum(bool(column.caption) for column in single)
        lead = captioned if captioned >= CAPTIONED_FIELDS else LIST_LEAD
        is_list = _list_weight(main) > lead * sum(column.weight for column in single)
    if not (columns := main if is_list else own):
        raise BootstrapError(
            "No data could be told from the layout. Give two or more different pages of one site, "
            "a page with a list, or an example record."
        )
    return Proposal(pages, columns, is_list)


def matched(columns: Sequence[Column], lexicons: Lexicons) -> dict[Column, str]:
    """Each class names the column that has the greatest share of its values in the class's lexicon."""
    known = {name: set(map(folded, phrases)) for name, phrases in lexicons.items()}
    scores = []
    for column in columns:
        values = set(map(folded, column.texts))
        scores += [(len(values & phrases) / len(values), name, column) for name, phrases in known.items()]
    names: dict[Column, str] = {}
    for share, name, column in sorted(scores, key=lambda score: -score[0]):
        if share >= KNOWN_SHARE and column not in names and name not in names.values():
            names[column] = name
    return names


def named(proposal: Proposal, lexicons: Lexicons) -> Proposal:
    """By the lexicons, or else by the page's captions, or else by its markup."""
    names = matched(proposal.columns, lexicons)
    ranked = sorted(proposal.columns, key=lambda column: (column not in names, -column.promise))
    kept = set(ranked[:MOST_FIELDS])
    for column in (column for column in proposal.columns if column in kept and column not in names):
        stem = "_".join(re.findall(r"[^\W_]+", (column.caption or column.hint).lower())[:4])
        options = (f"{stem or 'field'}_{number}" if number > 1 or not stem else stem for number in count(1))
        names[column] = next(name for name in options if name not in names.values())
    return replace(proposal, columns=[replace(c, name=names[c]) for c in proposal.columns if c in kept])


def _list_weight(columns: Sequence[Column]) -> float:
    """Menus are lists too, but of one text each."""
    texts = [column for column in columns if not next(iter(column.values.values()))[0].attribute]
    return sum(column.weight for column in texts) * min((len(texts) + 1) / FULL_RECORD, 1)


def _columns(slots: Sequence[Slot], loop: Loop | None, arounds: Sequence[Surroundings]) -> list[Column]:
    columns = [column for slot in slots for column in _column(slot, loop, arounds)]
    records = {key for column in columns for key in column.values}
    distinct: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda column: (column.hint != "title", not column.caption)):
        if len(column.values) >= max(LEAST_FILLED * len(records), 2):
            distinct.setdefault(tuple(column.texts), column)
    return [column for column in columns if column in distinct.values()]


def _column(slot: Slot, loop: Loop | None, arounds: Sequence[Surroundings]) -> Iterator[Column]:
    texts = [
        cell.node.attribute(slot.attribute) if slot.attribute else arounds[cell.page].tree.text_of(cell.node)
        for cell in slot.cells
    ]
    prefix = re.match(r"(?:[^:：]{0,40}(?:: |：))?", shared_start([text for text in texts if text]))
    caption = prefix[0] if prefix else ""
    values = defaultdict(list)
    for cell, text in zip(slot.cells, texts, strict=True):
        if cell.items and is_header(arounds[cell.page], cell.items[-1]):
            continue
        if any(map(str.isalnum, text := text.removeprefix(caption))) and len(text) <= LONGEST_VALUE:
            key = cell.page, cell.items[loop.depth] if loop else None
            values[key].append(Value(text, cell.node.index, slot.attribute))
    if len({tuple(value.text for value in found) for found in values.values()}) < 2:
        return
    if slot.attribute:
        yield Column(values, "", "link" if slot.attribute == "href" else "image")
    else:
        captions = {_caption(arounds[cell.page], cell.node) for cell in slot.cells}
        caption = caption.strip(": ：") or (captions.pop() if len(captions) == 1 else "")
        yield Column(values, caption, _hint(slot.cells[0]))


def _caption(around: Surroundings, node: Node) -> str:
    """The heading of the value's column, or the one before it."""
    for near in islice(node.lineage(), 3):
        heading = around.column(near)
        if heading is None or heading.tag != "th":
            heading = around.heading(near) or (around.beside(near, -1) if near.tag == "td" else None)
        if 0 < len(text := around.caption(heading)) <= 30 and any(map(str.isalpha, text)):
            return text
    return ""


def _hint(cell: Cell) -> str:
    node = cell.node
    for near in islice(node.lineage(), 3):
        if near.tag == "h1" and near.start == node.start:
            return "title"
        if near.end - near.start > 2 * (node.end - node.start) + 10 or (
            near in cell.items and near is not node
        ):
            break
        label = near.attribute("aria-label")
        names = [
            near.attribute("itemprop"),
            label * label.isalpha(),
            *(name for name in lasting_classes(near) if not is_look(name)),
        ]
        if name := next(filter(None, names), "title" if near.tag in ("h2", "h3") else ""):
            return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return ""
