"""Read bootstrap.toml, and say what is wrong with it in the user's own terms."""

import json
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from bootstrap.disk.decoding import read_text
from bootstrap.errors import BootstrapError
from bootstrap.phrasing import nearest
from bootstrap.task.rules.files import load_rules
from bootstrap.task.seeds import load_seeds
from bootstrap.task.spec import BUILT_IN_CLASSES, Event, Slot, Task

TASK_FILE = "bootstrap.toml"
SEEDS_FOLDER = "seeds"
RULES_FOLDER = "rules"

_TASK_KEYS = ("language", "parser", "encoder", "events", "classes")
_EVENT_KEYS = ("triggers", "slots", "one_per_document")
_SLOT_SOURCES = ("class", "values", "event")

T = TypeVar("T")


def load_task(folder: Path) -> Task:
    """Read and check a project's task file, seeds and rules."""
    top = _Entry(_parse(folder / TASK_FILE)).only(_TASK_KEYS)
    seeds, rules = load_seeds(folder / SEEDS_FOLDER), load_rules(folder / RULES_FOLDER)
    if rules:
        from bootstrap.task.rules import names  # late, since most projects need no parser

        seeds = {name: seeds.get(name, ()) for name in sorted({*seeds, *names.created_classes(rules)})}
    classes = [*seeds, *top["classes"].table(), *BUILT_IN_CLASSES]
    events = top["events"].table()
    task = Task(
        language=_language(top["language"]),
        seeds=seeds,
        events=tuple(_event(entry, classes, events) for entry in events.values()),
        narrower=_narrower(top["classes"], classes),
        parser=_model(top["parser"]),
        encoder=_model(top["encoder"]),
        rules=rules,
        home=folder.resolve(),
    )
    if rules:
        names.check_rules(task)
    return task


def check_language(code: str) -> str:
    """Return a language's code as spaCy spells it. A region, as in en-GB, makes no difference here."""
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z]{2})?", code.lower())
    if not match:
        raise BootstrapError(f'{code!r} is not a language code. Use one such as "en", "es" or "de".')
    return match[1]


@dataclass(frozen=True)
class _Entry:
    """A value of the file, which knows its place there. `value` is None where the key is absent."""

    value: Any
    path: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.path[-1]

    def __getitem__(self, key: str) -> "_Entry":
        return self.table().get(key) or _Entry(None, (*self.path, key))

    def error(self, message: str) -> BootstrapError:
        place = ".".join(key if re.fullmatch(r"[\w-]+", key) else f'"{key}"' for key in self.path)
        return BootstrapError(f"{TASK_FILE}, at {place}: {message}")

    def wrong(self, wanted: str) -> BootstrapError:
        found = json.dumps(self.value, default=str, ensure_ascii=False)
        return self.error(f"expected {wanted}, but found {found}.")

    def get(self, kind: type[T], wanted: str) -> T | None:
        if self.value is not None and type(self.value) is not kind:
            raise self.wrong(wanted)
        return self.value

    def table(self) -> dict[str, "_Entry"]:
        header = ".".join((*self.path, "NAME") if self.path == ("events",) else self.path)
        items = self.get(dict, f"a table, under a line such as [{header}]") or {}
        keys = {normalize("NFC", key): value for key, value in items.items()}
        return {key: _Entry(value, (*self.path, key)) for key, value in keys.items()}

    def only(self, keys: Collection[str]) -> "_Entry":
        for key, entry in self.table().items():
            if key in _TASK_KEYS and key not in keys and len(self.path) == 2:
                raise entry.error(f"{key!r} belongs to the whole task. Move it above the first [table].")
            if key not in keys:
                raise entry.error(f"unknown key.{nearest(key, keys)} The keys here are: {', '.join(keys)}.")
        return self

    def strings(self, example: str) -> tuple[str, ...]:
        """One string stands for a list of one."""
        items = [] if self.value is None else [self.value] if isinstance(self.value, str) else self.value
        if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
            raise self.wrong(f"a list of words in quotes, such as {example}")
        return tuple(dict.fromkeys(normalize("NFC", item.strip()) for item in items))


def tidied(text: str) -> str:
    """Examples copied from a web page bring no-break spaces, which nobody can see and TOML refuses."""
    return re.sub(r"\r\n?", "\n", text).replace("\u00a0", " ")


def _parse(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise BootstrapError(
            f"There is no {TASK_FILE} in {path.parent}. "
            "Name a project with -C, or make one with `bootstrap init`."
        )
    text = tidied(read_text(path))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        lines = text.rstrip().split("\n")
        number = min(int(at[1]), len(lines)) if at else len(lines)
        raise BootstrapError(
            f"{TASK_FILE} line {number} is not valid TOML: {error}.\n    {lines[number - 1].strip()}\n"
            'Put words in straight quotes ("kidnap"), close every bracket, '
            "and give each key and [table] once."
        ) from error


def _language(entry: _Entry) -> str:
    code = entry.get(str, 'a language code in quotes, such as "en"')
    try:
        return Task.language if code is None else check_language(code)
    except BootstrapError as error:
        raise entry.error(str(error)) from error


def _model(entry: _Entry) -> str | None:
    return entry.get(str, "a model's name or folder, in quotes") or None


def _class_names(entry: _Entry, known: Collection[str]) -> tuple[str, ...]:
    names = entry.strings('"Victim" or ["Attacker", "@organization"]')
    if not names:
        raise entry.wrong("the name of at least one class")
    for name in names:
        if name not in known:
            remedy = (
                "Use" if name.startswith("@") else f"Write its seeds in {SEEDS_FOLDER}/{name}.txt, or use"
            )
            raise entry.error(
                f"there is no class called {name!r}.{nearest(name, known)} "
                f"{remedy} one of: {', '.join(dict.fromkeys(known))}."
            )
    return names


def _narrower(classes: _Entry, known: Collection[str]) -> dict[str, tuple[str, ...]]:
    narrower = {}
    for name, entry in classes.table().items():
        if name.startswith("@"):
            raise entry.error("only built-in classes start with @. Give this one another name.")
        narrower[name] = _class_names(entry, known)
    try:
        TopologicalSorter(narrower).prepare()
    except CycleError as error:
        cycle = " contains ".join(reversed(error.args[1]))
        raise classes.error(
            f"a class cannot contain itself, but {cycle}. Remove one of these links."
        ) from error
    return narrower


def _event(entry: _Entry, classes: Collection[str], events: Mapping[str, _Entry]) -> Event:
    entry.only(_EVENT_KEYS)
    return Event(
        name=entry.name,
        triggers=entry["triggers"].strings('["kidnap", "take hostage"]'),
        slots=tuple(_slot(slot, classes, events) for slot in entry["slots"].table().values()),
        one_per_document=bool(entry["one_per_document"].get(bool, "true or false, without quotes")),
    )


def _slot(entry: _Entry, classes: Collection[str], events: Collection[str]) -> Slot:
    if entry.name in ("triggers", "one_per_document"):
        raise entry.error(f"{entry.name!r} belongs to the event. Move it under [events.{entry.path[1]}].")
    if not isinstance(entry.value, dict):
        return Slot(entry.name, classes=_class_names(entry, classes))
    entry.only((*_SLOT_SOURCES, "max"))
    limit = entry["max"].get(int, "a whole number, without quotes")
    if limit is not None and limit < 1:
        raise entry["max"].wrong("1 or more (leave it out for no limit)")
    match [key for key in _SLOT_SOURCES if key in entry.value]:
        case ["class"]:
            return Slot(entry.name, classes=_class_names(entry["class"], classes), max=limit)
        case ["values"]:
            values = entry["values"].strings('["threatened", "accomplished"]')
            if not values:
                raise entry["values"].wrong("at least one value")
            return Slot(entry.name, values=values, max=limit)
        case ["event"]:
            event = normalize("NFC", entry["event"].get(str, "an event's name, in quotes") or "")
            if event not in events:
                raise entry["event"].error(
                    f"there is no event called {event!r}.{nearest(event, events)} "
                    f"Add [events.{event}], or use one of: {', '.join(events)}."
                )
            return Slot(entry.name, event=event, max=limit)
        case _:
            raise entry.wrong('exactly one of class, values and event, as in { class = "@date", max = 1 }')
