"""A task as typed values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

BUILT_IN_CLASSES = ("@person", "@organization", "@place", "@date", "@time", "@money", "@percent", "@number")


@dataclass(frozen=True)
class Seed:
    """One line of a seed file."""

    phrase: str
    line: int = 0
    value: str | None = None  # the name or code after `=>`
    negative: bool = False  # `!phrase`


@dataclass(frozen=True)
class Slot:
    """Filled from `classes`, or from the fixed set `values`, or by a template of another `event`."""

    name: str
    classes: tuple[str, ...] = ()
    max: int | None = None
    values: tuple[str, ...] = ()
    event: str | None = None


@dataclass(frozen=True)
class Event:
    name: str
    triggers: tuple[str, ...] = ()
    slots: tuple[Slot, ...] = ()
    one_per_document: bool = False


@dataclass(frozen=True)
class RuleFile:
    name: str  # as messages give it: "rules/firms.rules"
    text: str


@dataclass(frozen=True)
class Task:
    language: str = "en"
    # By class, in sorted order. A class that only rules make is here too, with no seeds.
    seeds: Mapping[str, tuple[Seed, ...]] = field(default_factory=dict)
    events: tuple[Event, ...] = ()
    narrower: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the `[classes]` table
    parser: str | None = None  # a spaCy model's name or folder; None picks one for the language
    encoder: str | None = None  # a hub name or folder; None picks one for the language
    rules: tuple[RuleFile, ...] = ()  # in the order in which they run
    # Where a relative folder is found from. It is never stored, so that a project can be moved.
    home: Path = field(default=Path(), compare=False, metadata={"exclude": True})

    def phrases(self, name: str, negative: bool = False) -> list[str]:
        """A class's seeds or, if `negative`, the phrases that its file rules out."""
        return [seed.phrase for seed in self.seeds.get(name, ()) if seed.negative == negative]

    def leaves(self, name: str) -> tuple[str, ...]:
        """The seeded and built-in classes that `name` stands for, itself included."""
        own = (name,) if name in self.seeds or name in BUILT_IN_CLASSES else ()
        below = (leaf for child in self.narrower.get(name, ()) for leaf in self.leaves(child))
        return tuple(dict.fromkeys((*own, *below)))
