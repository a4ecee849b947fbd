"""What a user shows the learner, and where on the page each value stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.finding import Locator, Occurrence
from bootstrap.wrappers.page import Node, Page
from bootstrap.wrappers.rules import Match

DEFAULT_TYPE = "record"
MOST_RECORDS = 80  # of a page. More teach nothing new, and count as unlisted
MOST_NOTES = 20
NEARLY = 0.9


@dataclass(frozen=True)
class Value:
    """A value as it is shown. With `node`, only that node of the page is meant, or that `attribute` of it.

    The text may then be any part of the node's, and is all of it if left empty. `start` tells equal parts apart.
    """

    text: str = ""
    node: int | None = None
    attribute: str = ""
    start: int | None = None

    @classmethod
    def of(cls, match: Match) -> "Value":
        """A match that the user has confirmed."""
        return cls(match.value, match.node, match.attribute, match.start)


@dataclass(frozen=True)
class Example:
    """A field with no values is known to be absent from the record. A field that is left out is unknown."""

    fields: Mapping[str, Sequence[str | Value]]
    type: str = DEFAULT_TYPE


@dataclass(frozen=True)
class Refusal:
    """The user says that this match is no value of the field."""

    field: str
    match: Match


@dataclass(frozen=True)
class ExamplePage:
    """The page may have more records than these."""

    page: Page
    records: Sequence[Example] = ()
    refused: Sequence[Refusal] = ()
    refused_records: Sequence[int] = ()  # each a `Record.node`
    is_list: bool | None = None  # whether the site's pages have many records, if the user has said

    @property
    def teaches(self) -> bool:
        return bool(self.records or self.refused or self.refused_records)

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.page.tree)

    def node(self, number: int) -> Node:
        if not 0 <= number < len(self.page.tree.nodes):
            raise BootstrapError(f"{self.page.id} has no node {number}. Take numbers from this page's tree.")
        return self.page.tree.nodes[number]

    def find(self, value: str | Value) -> Match | None:
        """The likeliest place of a value."""
        for one in _target(self, value).occurrences:
            offset = 0 if one.attribute else one.node.start
            return Match(one.text, one.node.index, one.start - offset, one.end - offset, one.attribute)
        return None


@dataclass(frozen=True)
class Target:
    """A value that was found."""

    text: str
    occurrences: Sequence[Occurrence] = ()
    pin: Node | None = None

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset({self.text, *(one.text for one in self.occurrences)})

    def is_nearly(self, value: str) -> bool:
        """The user may have left off a stray mark or letter."""
        return value in self.spellings or (self.text in value and len(self.text) >= NEARLY * len(value))


Targets = Mapping[str, tuple[Target, ...]]  # one record's, by field


@dataclass(frozen=True)
class Lesson:
    """A page's examples of one type. A field none of whose values was found is left out of its record."""

    given: ExamplePage
    records: Sequence[Targets]


def locate(pages: Sequence[ExamplePage], type: str, notes: list[str]) -> list[Lesson]:
    """Values that are not on their pages are named in `notes`. A field that has no other is an error."""
    lessons, found = [], set()
    lost: list[tuple[ExamplePage, str, str]] = []
    for given in pages:
        records = []
        for example in [one for one in given.records if one.type == type][:MOST_RECORDS]:
            record = {}
            for name, values in example.fields.items():
                targets = [target for value in values if (target := _target(given, value)).text]
                lost += [(given, name, target.text) for target in targets if not target.occurrences]
                if (present := tuple(t for t in targets if t.occurrences)) or not targets:
                    record[name] = present
            if any(record.values()):
                records.append(record)
                found |= {name for name, targets in record.items() if targets}
        if records or given.refused or given.refused_records:
            lessons.append(Lesson(given, records))
    if hopeless := next((one for one in lost if one[1] not in found), None):
        raise BootstrapError(
            f"{_absent(*hopeless)} The field has no other example, so give its value as the page shows it."
        )
    if not found:
        raise BootstrapError(f"The examples of {type!r} have no values. Give at least one.")
    notes += [_absent(*one) for one in lost[:MOST_NOTES]]
    if len(lost) > MOST_NOTES:
        notes.append(f"{len(lost) - MOST_NOTES:,} more values are not on their pages.")
    return lessons


def _target(given: ExamplePage, value: str | Value) -> Target:
    value = Value(value) if isinstance(value, str) else value
    if value.node is None:
        text = " ".join(value.text.split())
        return Target(text, given.locator.occurrences(text))
    node = given.node(value.node)
    whole = node.attribute(value.attribute) if value.attribute else given.page.tree.text_of(node)
    text = " ".join(value.text.split()) or whole
    found = given.locator.occurrences(text)
    found = [one for one in found if node.holds(one.node) and one.attribute == value.attribute]
    offset = 0 if value.attribute else node.start
    return Target(text, [one for one in found if value.start in (None, one.start - offset)], node)


def _absent(given: ExamplePage, name: str, text: str) -> str:
    nearest = given.locator.nearest(text)
    hint = f" The nearest text is {nearest[:200]!r}." if nearest else ""
    return f"{given.page.id}: the {name} {text[:200]!r} is not on the page.{hint}"
