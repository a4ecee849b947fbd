"""Spell the parts of a rule, so that any word or name reads back as it was."""

import json
import re
from collections.abc import Iterable

from bootstrap.task.rules.syntax import Test

WIDTH = 100
BARE = re.compile(r"@?[^\W\d]\w*")


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def named(name: str) -> str:
    """A class, an event or a slot."""
    return name if BARE.fullmatch(name) and name != "if" else quoted(name)


def values_of(values: Iterable[str]) -> str:
    return "|".join(value if value.isascii() and value.isdigit() else named(value) for value in values)


def spelled(test: Test) -> str:
    key = ".".join((*test.path, test.attribute))
    return f"{key}{'!' * test.negated}={values_of(test.values)}{f'~{test.weight}' * bool(test.weight)}"


def listed(phrases: Iterable[str], action: str) -> str:
    """A rule for any of these phrases, over as many lines as it needs."""
    lines: list[str] = []
    for phrase in map(quoted, phrases):
        if lines and len(lines[-1]) + len(phrase) < WIDTH:
            lines[-1] += f" | {phrase}"
        else:
            lines.append(f"    | {phrase}" if lines else phrase)
    return "\n".join(lines) + (f"\n    => {action}" if len(lines) > 1 else f" => {action}")


def comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)
