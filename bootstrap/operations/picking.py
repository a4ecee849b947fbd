"""Turn discovered classes and events into seed files and tables of bootstrap.toml, changing nothing that is there."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from bootstrap.discovered import SEEDS, Discovered, FoundClass, FoundEvent, FoundSlot, as_name
from bootstrap.disk.decoding import read_text
from bootstrap.errors import BootstrapError
from bootstrap.export.files import whole
from bootstrap.task.config import SEEDS_FOLDER, TASK_FILE, load_task, tidied
from bootstrap.task.spec import Task

T = TypeVar("T", FoundClass, FoundEvent)

Choices = str | int | Iterable[str | int]

NAME = re.compile(r"\w[\w-]{0,59}")
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|readme", re.IGNORECASE)
SHARED_SEEDS = 3  # a class of the task that has so many of a found class's first members stands for it
FIRST_MEMBERS = 30
SINGLE = ("@date", "@time", "@place", "@money", "@percent")  # an event usually has only one of these


@dataclass(frozen=True)
class Picked:
    classes: Mapping[str, Sequence[str]]  # each new seed file's class, and its seeds
    events: Mapping[str, Sequence[str]]  # each new event, and its slots
    kept: Sequence[str]  # sentences: what the task had already


def pick(found: Discovered, folder: Path, classes: Choices, events: Choices) -> Picked:
    """An event brings the classes that its slots need. Every choice is checked before anything is written."""
    plan = _Plan(load_task(folder), found)
    for choice in _each(classes):
        plan.add_class(*_chosen(found.classes, choice, "class"))
    for choice in _each(events):
        plan.add_event(*_chosen(found.events, choice, "event"))
    task = _extended(folder / TASK_FILE, plan.tables) if plan.tables else None
    for name, seeds in plan.seeds.items():
        lines = [
            "# From `bootstrap discover`. Delete any that do not belong, and add your own.",
            *map(_seed, seeds),
        ]
        _write(folder / SEEDS_FOLDER / f"{name}.txt", "\n".join(lines) + "\n")
    if task:  # last, so that it never names a class that has no file
        _write(folder / TASK_FILE, task)
    return Picked(plan.seeds, plan.slots, plan.kept)


def _each(choices: Choices) -> list[str]:
    return [str(choices)] if isinstance(choices, str | int) else list(map(str, choices))


def _chosen(among: Sequence[T], choice: str, kind: str) -> tuple[T, str | None]:
    """Read "3", "Drug" or "3=Medicine" as an item and the name that it is to have."""
    wanted, renamed, name = (part.strip() for part in normalize("NFC", choice).partition("="))
    item = next((one for one in among if wanted.casefold() in (str(one.number), one.name.casefold())), None)
    if item is None:
        remedy = (
            f"Give a number from 1 to {len(among)}, or a name from the list" if among else "None was found"
        )
        raise BootstrapError(f"There is no discovered {kind} {wanted!r}. {remedy}.")
    return item, check_name(name) if renamed else None


def check_name(name: str) -> str:
    """A name must do for a file on any system."""
    if not NAME.fullmatch(name) or RESERVED.fullmatch(name):
        raise BootstrapError(f"{name!r} cannot be a name. Use another word, of letters, digits, _ and -.")
    return name


class _Plan:
    def __init__(self, task: Task, found: Discovered) -> None:
        self.task, self.found = task, {one.name: one for one in found.classes}
        self.seeds: dict[str, Sequence[str]] = {}
        self.slots: dict[str, Sequence[str]] = {}
        self.tables: list[str] = []
        self.kept: list[str] = []

    def add_class(self, one: FoundClass, name: str | None) -> None:
        known = self._holder(one.members[:FIRST_MEMBERS])
        if known and name in (None, known):
            self.kept.append(f"Class {one.number} is in the task already, as {known}.")
        elif name and name != self._free(name):
            raise BootstrapError(
                f"The task already has a class called {name!r}. Give class {one.number} another name."
            )
        else:
            self.seeds[name or self._free(one.name)] = one.seeds

    def add_event(self, event: FoundEvent, name: str | None) -> None:
        name = name or event.name
        if name in self.slots or any(name == other.name for other in self.task.events):
            self.kept.append(
                f"The task already has an event called {name}. To add this one too, pick {event.number}=NAME."
            )
            return
        lines: dict[str, str] = {}
        for slot in event.slots:
            made = len(self.seeds)
            classes = self._classes(slot, name)
            value = _toml(classes if len(classes) > 1 else classes[0])
            value = f"{{ class = {value}, max = 1 }}" if set(classes) <= set(SINGLE) else value
            own = classes[0] if len(classes) == 1 and made == len(self.seeds) else slot.role
            own = _unlike(as_name(own), lines)
            lines[own] = f"{_key(own)} = {value}"
        table = f"events.{_key(name)}"
        self.slots[name] = list(lines)
        self.tables += [
            "",
            f"[{table}]",
            f"triggers = {_toml(event.triggers)}",
            "",
            f"[{table}.slots]",
            *lines.values(),
        ]

    def _classes(self, slot: FoundSlot, event: str) -> list[str]:
        """The task's own classes where they fit. Otherwise the slot gets one, seeded with what fills it."""
        found = [self.found[name] for name in slot.classes if name in self.found]
        built_in = [name for name in slot.classes if name not in self.found]
        own = [name for one in found if (name := self._holder(one.members[:FIRST_MEMBERS]))]
        if found and not own:
            seeds = tuple(dict.fromkeys([*slot.seeds, *found[0].seeds]))[:SEEDS]
            own = [self._holder(seeds) or self._free(as_name(f"{event} {slot.role}"))]
            if own[0] not in self.task.seeds:
                self.seeds.setdefault(own[0], seeds)
        return list(dict.fromkeys([*own, *built_in]))

    def _holder(self, phrases: Sequence[str]) -> str | None:
        """The class of the task, or of this plan, that has several of these phrases as seeds."""
        wanted = {phrase.casefold() for phrase in phrases}
        given = {name: [s.phrase for s in seeds if not s.negative] for name, seeds in self.task.seeds.items()}
        shared = {
            name: len(wanted & {*map(str.casefold, seeds)}) for name, seeds in (given | self.seeds).items()
        }
        return max(
            (name for name in shared if shared[name] >= SHARED_SEEDS), key=shared.__getitem__, default=None
        )

    def _free(self, name: str) -> str:
        return _unlike(name, [*self.task.seeds, *self.task.narrower, *self.seeds])


def _unlike(name: str, taken: Iterable[str]) -> str:
    """The name, numbered if need be. Many file systems ignore case."""
    folded = {other.casefold() for other in taken}
    names = chain([name], (f"{name}{number}" for number in count(2)))
    return next(one for one in names if one.casefold() not in folded and not RESERVED.fullmatch(one))


def _extended(path: Path, lines: Sequence[str]) -> str:
    """The task file's text, with these lines after it."""
    text = read_text(path)
    ending = "\r\n" if "\r\n" in text else "\n"
    text += ending * (not text.endswith("\n")) + ending.join([*lines, ""])
    try:
        tomllib.loads(tidied(text))
    except tomllib.TOMLDecodeError as error:
        raise BootstrapError(
            f"No event can be added to {TASK_FILE} ({error}). "
            "Write its events as [events.NAME] tables, and pick again. Nothing was changed."
        ) from error
    return text


def _write(path: Path, text: str) -> None:
    with whole(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def _seed(phrase: str) -> str:
    """In quotes, a phrase is read as neither a list, a comment nor a refusal."""
    return '"{}"'.format(phrase.replace('"', '""')) if re.search(r'^[#!"]|[,;]', phrase) else phrase


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _toml(name)


def _toml(value: str | Sequence[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
