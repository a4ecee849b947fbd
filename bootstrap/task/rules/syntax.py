"""Rules as typed values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

HIDDEN = "_"  # opens the name of a class that only later rules see
NOTHING = "none"  # an attribute's value where a token has no other
CHUNKS = ("@name", "@noun", "@noun_group", "@verb_group", "@entity")
LONGEST_NAME = 300  # characters of a rule that outputs quote


class Name(str):
    """A word of a rule that knows its offset, so that a mistake in it can be shown."""

    at: int

    def __new__(cls, text: str, at: int = 0) -> Name:
        name = super().__new__(cls, text)
        name.at = at
        return name


class Mistake(Exception):
    def __init__(self, at: int, message: str) -> None:
        self.at, self.message = at, message


@dataclass(frozen=True)
class Test:
    """`before.pos=DET|ADJ` has the path ("before",). A test with a weight may fail, at that cost in likeness."""

    __test__ = False  # for pytest

    path: tuple[str, ...]
    attribute: str
    values: tuple[str, ...] = ()
    negated: bool = False
    expression: str | None = None
    weight: int = 0


@dataclass(frozen=True, eq=False)
class Words:
    """Any of these phrases as spelled, in any case, or any form of these lemmas."""

    phrases: tuple[str, ...]
    lemmas: tuple[Name, ...] = ()


@dataclass(frozen=True, eq=False)
class Expression:
    text: str


@dataclass(frozen=True, eq=False)
class Bracket:
    """A whole phrase of one of the classes or, with no class, one token."""

    classes: tuple[str, ...] = ()
    tests: tuple[Test, ...] = ()


@dataclass(frozen=True, eq=False)
class Edge:
    """The start or end of a line."""


@dataclass(frozen=True, eq=False)
class Series:
    items: tuple[Element, ...]


@dataclass(frozen=True, eq=False)
class Choice:
    items: tuple[Element, ...]


@dataclass(frozen=True, eq=False)
class Repeat:
    item: Element
    least: int
    most: int
    gap: bool = False  # which takes as little as it can


@dataclass(frozen=True, eq=False)
class Capture:
    name: Name  # may be empty
    item: Element
    role: str = ""  # "subject", "object" or "noun"


@dataclass(frozen=True, eq=False)
class Step:
    """Along one dependency, up to the head or down to a dependent."""

    dep: Name
    up: bool


@dataclass(frozen=True, eq=False)
class Role:
    """From a governor to its argument. `relation` names a member of `language.contexts.Relation`."""

    relation: str
    marker: Element | None = None


@dataclass(frozen=True, eq=False)
class Tree:
    """Items whose heads are linked. Each but the first has a link, from the item at its place in `parents`."""

    items: tuple[Element, ...]
    parents: tuple[int, ...]
    links: tuple[Step | Role, ...]


Leaf = Words | Expression | Bracket
Element = Leaf | Edge | Series | Choice | Repeat | Capture | Step | Tree


@dataclass(frozen=True)
class Action:
    verb: Name
    names: tuple[Name, ...] = ()
    amount: float = 1.0  # a confidence, a vote or a number of tokens

    @property
    def name(self) -> str:
        return str(self.names[0]) if self.names else ""


@dataclass(frozen=True, eq=False)
class Rule:
    pattern: Element | None
    actions: tuple[Action, ...] = ()
    likeness: float = 0.0  # the least share of its weights that a match must earn
    text: str = ""  # on one line, and cut short if it is long
    place: str = ""  # "rules/firms.rules line 4"

    @property
    def captures(self) -> list[Capture]:
        return [part for part in parts(self.pattern) if isinstance(part, Capture)]


def parts(element: Element | None) -> Iterator[Element]:
    """An element and all within it, in the order written."""
    if element is not None:
        yield element
    match element:
        case Series(items) | Choice(items) | Tree(items):
            for item in items:
                yield from parts(item)
        case Repeat(item) | Capture(_, item):
            yield from parts(item)


def series(items: list[Element]) -> Element:
    return items[0] if len(items) == 1 else Series(tuple(items))
