"""The append-only `judgments` table, and what is in force once it is replayed."""

from __future__ import annotations

import getpass
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import TypeAdapter

from bootstrap.judgments import Answer, Judgments, KeyTemplate, Question
from bootstrap.results import Extent, Span

if TYPE_CHECKING:
    from sqlite_utils import Database

LayerKind = Literal["spans", "templates", "clusters"]
LAYERS: dict[str, Any] = {
    "spans": tuple[Span, ...],
    "templates": tuple[KeyTemplate, ...],
    "clusters": tuple[tuple[Extent, ...], ...],
}
_QUESTIONS = {question.kind: question for question in get_args(Question)}
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under an id that has no name
        return "user"


@dataclass(frozen=True)
class Layer:
    """All the spans, templates or clusters of one document."""

    kind: LayerKind
    document: str


Subject = Question | Layer


@dataclass(frozen=True)
class Judgment:
    """The answer to a question, None for a skip, or the content of a layer."""

    subject: Subject
    value: Answer | tuple[Any, ...] | None
    who: str = field(default_factory=user)
    when: str = field(default_factory=now)


def append(db: Database, judgment: Judgment, undo: bool = False) -> None:
    subject, value = judgment.subject, judgment.value
    action = "layer" if isinstance(subject, Layer) else "skip" if value is None else "answer"
    db.execute(
        'INSERT INTO judgments (action, kind, document, subject, value, who, "when") VALUES (?,?,?,?,?,?,?)',
        [
            "undo" if undo else action,
            subject.kind,
            getattr(subject, "document", None),
            _adapter(type(subject)).dump_json(subject).decode(),
            None if value is None else _adapter(LAYERS.get(subject.kind, Answer)).dump_json(value).decode(),
            judgment.who,
            judgment.when,
        ],
    )


def read(db: Database) -> dict[Subject, list[Judgment]]:
    """Each subject's judgments, the oldest first."""
    histories = _histories(db, None).items()
    return {subject: [_judgment(subject, *entry) for entry in history] for subject, history in histories}


def replay(db: Database, document: str | None = None) -> list[Judgment]:
    """The judgment in force on each subject, or on those of one document. A skip displaces no answer."""
    return [
        _judgment(subject, *next((entry for entry in reversed(history) if entry[0]), history[-1]))
        for subject, history in _histories(db, document).items()
        if history
    ]


def withdraw(db: Database, document: str, subjects: Iterable[Subject], who: str) -> None:
    """Undo all that was ever said on these subjects of one document."""
    histories = _histories(db, document)
    for subject in subjects:
        for _ in histories[subject]:
            append(db, Judgment(subject, None, who), undo=True)


def _judgment(subject: Subject, value: str | None, who: str, when: str) -> Judgment:
    said = _adapter(LAYERS.get(subject.kind, Answer)).validate_json(value) if value else None
    return Judgment(subject, said, who, when)


def _histories(db: Database, document: str | None) -> dict[Subject, list[tuple[str | None, str, str]]]:
    """Each subject's values, as JSON, with who gave them and when. An undo takes back the latest."""
    histories: dict[Subject, list[tuple[str | None, str, str]]] = defaultdict(list)
    rows = db.execute(
        """SELECT action, kind, subject, value, who, "when" FROM judgments
        WHERE :document IS NULL OR document = :document ORDER BY id""",
        {"document": document},
    )
    for action, kind, subject, value, who, when in rows:
        history = histories[_adapter(_QUESTIONS.get(kind, Layer)).validate_json(subject)]
        if action == "undo":
            del history[-1:]
        else:
            history.append((value, who, when))
    return histories


def gather(in_force: Iterable[Judgment]) -> Judgments:
    answers: dict[Question, Answer] = {}
    skipped: set[Question] = set()
    layers: dict[str, dict[str, Any]] = {kind: {} for kind in LAYERS}
    for judgment in in_force:
        subject = judgment.subject
        if isinstance(subject, Layer):
            layers[subject.kind][subject.document] = judgment.value
        elif isinstance(judgment.value, Answer):
            answers[subject] = judgment.value
        else:
            skipped.add(subject)
    return Judgments(answers, frozenset(skipped), **layers)
