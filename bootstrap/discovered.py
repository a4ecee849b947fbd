"""What `discover` found, for people: the terminal, the report and picking read only this."""

import re
from dataclasses import dataclass
from typing import Literal

SEEDS = 10  # that a picked class is given


def as_name(words: str) -> str:
    """A name for a class or a slot: "car bomb" is CarBomb."""
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", words))[:40] or "Thing"


@dataclass(frozen=True)
class Term:
    variants: tuple[str, ...]  # as the corpus spells them, the commonest first
    score: float
    mentions: int


@dataclass(frozen=True)
class FoundClass:
    number: int
    name: str
    members: tuple[str, ...]  # the most typical first
    mentions: int
    place: tuple[float, float]  # on a map where like classes lie together
    built_in: str | None = None  # the built-in class that holds most of its mentions
    lift: float | None = None  # how many times commoner it is in the relevant documents than in the rest

    @property
    def seeds(self) -> tuple[str, ...]:
        return self.members[:SEEDS]

    @property
    def summary(self) -> str:
        lift = "" if self.lift is None else f", {self.lift:.1f} times as common in the relevant text"
        return f"{len(self.members):,} phrases{lift}"


@dataclass(frozen=True)
class FoundSlot:
    role: str  # "subject", "object" or a preposition
    classes: tuple[str, ...]  # the names of found or built-in classes
    count: int
    fillers: tuple[str, ...]  # the commonest
    seeds: tuple[str, ...]  # the commonest that are of no built-in class


@dataclass(frozen=True)
class Example:
    """A sentence, parted at its verb."""

    document: str
    before: str
    verb: str
    after: str


@dataclass(frozen=True)
class FoundEvent:
    number: int
    name: str
    triggers: tuple[str, ...]
    count: int
    documents: int
    slots: tuple[FoundSlot, ...]
    patterns: tuple[tuple[str, int], ...]  # with their counts, best first
    examples: tuple[Example, ...]

    @property
    def summary(self) -> str:
        return f"{self.count:,} uses in {self.documents:,} document{'s' * (self.documents != 1)}"


@dataclass(frozen=True)
class Suggestion:
    kind: Literal["seeds", "rivals", "triggers"]
    subject: str  # the user's class or event
    items: tuple[str, ...]  # phrases, the names of found classes, or words

    @property
    def heading(self) -> str:
        opening = "Classes that may rival" if self.kind == "rivals" else f"More {self.kind} for"
        return f"{opening} {self.subject}"


@dataclass(frozen=True)
class Discovered:
    method: str  # for terms
    query: str | None
    documents: int  # in the project
    read: int  # without copies, and only a sample of a large corpus
    words: int  # in those that were read
    relevant: int | None  # of those, how many the query retrieved or the labels point to
    terms: tuple[Term, ...] = ()
    classes: tuple[FoundClass, ...] = ()
    events: tuple[FoundEvent, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    notes: tuple[str, ...] = ()  # sentences: what limits these results
    run: int = 0  # the number of the latest run of `learn` at the time
