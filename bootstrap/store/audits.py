"""The samples that audits drew. They outlive their runs; the answers to them are ordinary judgments."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

import msgspec

from bootstrap.judgments import DocumentQuestion, PhraseQuestion, TemplateQuestion
from bootstrap.store.rows import Table

Item = TemplateQuestion | PhraseQuestion | DocumentQuestion


@dataclass(frozen=True)
class Count:
    """A population, in two parts: what the user had judged before the draw, and the rest."""

    open: int = 0
    known: int = 0
    known_yes: int = 0


@dataclass(frozen=True)
class Sample:
    questions: tuple[Item, ...]  # the first of the open items, in random order
    items: Count
    fills: Count  # of the items that are templates


@dataclass(frozen=True)
class Audit:
    run: int  # that was sampled
    seed: int
    answers: int  # in force at the draw
    unit: str  # "template", "mention" or "document"
    results: Sample
    rejected: Sample
    followed_by: int | None = None  # the latest run that differs from it only by this audit's answers


def _item(fields: dict[str, Any]) -> Item:
    """A question is stored without its kind, which its keys tell."""
    if "event" in fields:
        return msgspec.convert(fields, TemplateQuestion)
    if "phrase" in fields:
        return msgspec.convert(fields, PhraseQuestion)
    return msgspec.convert(fields, DocumentQuestion)


def _sample(text: str) -> Sample:
    parts = msgspec.json.decode(text)
    return Sample(tuple(map(_item, parts["questions"])), Count(**parts["items"]), Count(**parts["fills"]))


AUDITS = Table("audits", Audit, readers={"results": _sample, "rejected": _sample})


def read(db: Connection) -> tuple[Audit, ...]:
    return AUDITS.values(db) if AUDITS.exists(db) else ()


def write(db: Connection, audit: Audit) -> None:
    others = [other for other in read(db) if (other.run, other.seed) != (audit.run, audit.seed)]
    AUDITS.replace(db, [*others, audit])
