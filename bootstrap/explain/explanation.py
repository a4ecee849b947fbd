"""An explanation, and the wording of its parts."""

from collections.abc import Iterable
from dataclasses import dataclass

from bootstrap.explain.chains import Link
from bootstrap.store.result_tables import Filled

SHOWN = 5  # items of any one list


@dataclass(frozen=True)
class Example:
    document: str
    before: str
    mention: str
    after: str


@dataclass(frozen=True)
class Explanation:
    kind: str  # "phrase", "pattern", "rule", "document" or "filler"
    name: str
    verdict: str  # what follows the name in a sentence
    facts: tuple[tuple[str, str], ...] = ()
    chain: tuple[Link, ...] = ()  # from a seed to this phrase
    examples: tuple[Example, ...] = ()


def facts_of(**facts: object) -> tuple[tuple[str, str], ...]:
    """Those that are not empty."""
    return tuple((name.replace("_", " "), str(value)) for name, value in facts.items() if value)


def listed(items: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(items))
    more = f", and {len(distinct) - SHOWN:,} more" if len(distinct) > SHOWN else ""
    return ", ".join(distinct[:SHOWN]) + more


def slot_of(use: Filled) -> str:
    return f"{use.filler.slot} of {use.event}"
