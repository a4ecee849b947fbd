"""Frozen dataclasses to TOML and back. A key is a field's name, and a default is left out."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.paths import TreePath

LONGEST_LIST = 300
LARGEST_NUMBER = 10**9

_WANTED = {str: "a text in quotes", bool: "true or false", int: "a whole number", float: "a number"}
_hints = cache(get_type_hints)


def decoded(kind: Any, value: Any, place: str) -> Any:
    """`value` as a `kind`, or an error that gives its place in the file."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return (
            None
            if value is None
            else decoded(next(one for one in inner if one is not NoneType), value, place)
        )
    if origin is Literal:
        _expect(
            isinstance(value, str) and value in inner,
            f"one of {', '.join(map(json.dumps, inner))}",
            value,
            place,
        )
        return value
    if origin is tuple:
        items = [value] if isinstance(value, str) and inner[0] is str else value
        _expect(
            isinstance(items, list) and len(items) <= LONGEST_LIST,
            f"a list of up to {LONGEST_LIST}",
            value,
            place,
        )
        _expect(inner[-1] is ... or len(items) == len(inner), f"a list of {len(inner)}", value, place)
        return tuple(decoded(inner[0], item, _item_place(place, n, item)) for n, item in enumerate(items, 1))
    if origin is Mapping:
        _expect(isinstance(value, dict), "a table", value, place)
        return {key: decoded(inner[1], item, f"{place}.{key}") for key, item in value.items()}
    if kind is TreePath:
        return _made(place, TreePath.parse, decoded(str, value, place))
    if is_dataclass(kind):
        return _table(kind, value, place)
    _expect(type(value) is kind or (kind, type(value)) == (float, int), _WANTED[kind], value, place)
    if kind in (int, float):
        _expect(abs(value) < LARGEST_NUMBER and math.isfinite(value), "a smaller number", value, place)
    return value


def encoded(value: Any, table: Any = None) -> Any:
    """A dataclass or mapping goes into `table`, or else onto one line."""
    import tomlkit

    if isinstance(value, TreePath):
        text = str(value)
        return tomlkit.string(text, literal="'" not in text and text.isprintable())
    if is_dataclass(value):
        own = sorted(fields(value), key=lambda one: _default(one) is not MISSING)
        value = {
            one.name: getattr(value, one.name) for one in own if getattr(value, one.name) != _default(one)
        }
    if isinstance(value, Mapping):
        table = tomlkit.inline_table() if table is None else table
        for key, item in value.items():
            table[key] = encoded(item)
        return table
    if isinstance(value, tuple):
        array = tomlkit.array()
        array.extend(map(encoded, value))
        return array.multiline(len(value) > 1 and not isinstance(value[0], str | int | float | TreePath))
    return value


def tables(values: Iterable[Any]) -> Any:
    """Each under a [[heading]] of its own."""
    import tomlkit

    array = tomlkit.aot()
    array.extend(encoded(value, tomlkit.table()) for value in values)
    return array


def _table(kind: Any, value: Any, place: str) -> Any:
    _expect(isinstance(value, dict), "a table, as in { path = 'h1' }", value, place)
    known = {one.name: one for one in fields(kind)}
    for key in value.keys() - known.keys():
        hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(key[:50], known, n=1))
        raise BootstrapError(
            f"at {place}: unknown key {key[:50]!r}.{hint} The keys here are: {', '.join(known)}."
        )
    for name, one in known.items():
        if name not in value and _default(one) is MISSING:
            raise BootstrapError(f"at {place}: {name!r} is missing. Add it.")
    given = {key: decoded(_hints(kind)[key], item, f"{place}.{key}") for key, item in value.items()}
    return _made(place, kind, **given)


def _made(place: str, make: Any, *arguments: Any, **named: Any) -> Any:
    try:
        return make(*arguments, **named)
    except BootstrapError as error:
        raise BootstrapError(f"at {place}: {error}") from error


def _default(one: Field[Any]) -> Any:
    return one.default if one.default_factory is MISSING else one.default_factory()


def _item_place(place: str, number: int, item: Any) -> str:
    name = (item.get("name") or item.get("type")) if isinstance(item, dict) else None
    return f"{place}[{name[:50] if isinstance(name, str) else number}]"


def _expect(holds: bool, wanted: str, value: Any, place: str) -> None:
    if not holds:
        found = json.dumps(value, default=str, ensure_ascii=False)[:80]
        raise BootstrapError(f"at {place}: expected {wanted}, but found {found}.")
