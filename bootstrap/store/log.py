"""The append-only `judgments` table, and what is in force once it is replayed."""

import getpass
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any, Literal, get_args

from bootstrap.judgments import Answer, Judgments, KeyTemplate, Question
from bootstrap.results import Extent, Span
from bootstrap.store.encoding import from_json, to_json

LayerKind = Literal["spans", "templates", "clusters"]
LAYERS: dict[str, Any] = {
    "spans": tuple[Span, ...],
    "templates": tuple[KeyTemplate, ...],
    "clusters": tuple[tuple[Extent, ...], ...],
}
_QUESTIONS = {question.kind: question for question in get_args(Question)}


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


def append(db: Connection, judgment: Judgment, undo: bool = False) -> None:
    subject, value = judgment.subject, judgment.value
    action = "layer" if isinstance(subject, Layer) else "skip" if value is None else "answer"
    db.execute(
        'INSERT INTO judgments (action, kind, document, subject, value, who, "when") VALUES (?,?,?,?,?,?,?)',
        [
            "undo" if undo else action,
            subject.kind,
            getattr(subject, "document", None),
            to_json(subject),
            None if value is None else to_json(value),
            judgment.who,
            judgment.when,
        ],
    )


def read(db: Connection) -> dict[Subject, list[Judgment]]:
    """Each subject's judgments, the oldest first."""
    histories = _histories(db).items()
    return {subject: [_judgment(subject, *entry) for entry in history] for subject, history in histories}


def replay(db: Connection, document: str | None = None, kinds: Sequence[str] = ()) -> list[Judgment]:
    """The judgment in force on each subject, or on those of one document or some kinds. A skip displaces no answer."""
    return [
        _judgment(subject, *next((entry for entry in reversed(history) if entry[0]), history[-1]))
        for subject, history in _histories(db, document, kinds).items()
        if history
    ]


def withdraw(db: Connection, document: str, subjects: Iterable[Subject], who: str) -> None:
    """Undo all that was ever said on these subjects of one document."""
    histories = _histories(db, document)
    for subject in subjects:
        for _ in histories[subject]:
            append(db, Judgment(subject, None, who), undo=True)


def _judgment(subject: Subject, value: str | None, who: str, when: str) -> Judgment:
    said = from_json(value, LAYERS.get(subject.kind, Answer)) if value else None
    return Judgment(subject, said, who, when)


def _histories(
    db: Connection, document: str | None = None, kinds: Sequence[str] = ()
) -> dict[Subject, list[tuple[str | None, str, str]]]:
    """Each subject's values, as JSON, with who gave them and when. An undo takes back the latest."""
    histories: dict[Subject, list[tuple[str | None, str, str]]] = defaultdict(list)
    rows = db.execute(
        """SELECT action, kind, subject, value, who, "when" FROM judgments
        WHERE (:document IS NULL OR document = :document)
            AND (:kinds = '[]' OR kind IN (SELECT value FROM json_each(:kinds)))
        ORDER BY id""",
        {"document": document, "kinds": json.dumps(kinds)},
    )
    for action, kind, subject, value, who, when in rows:
        history = histories[from_json(subject, _QUESTIONS.get(kind, Layer))]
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
