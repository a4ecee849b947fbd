"""The record of each run, and how to tell that its inputs have changed."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from hashlib import sha256

from bootstrap.judgments import Judgments
from bootstrap.store.rows import Table
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Run:
    number: int
    finished: str  # ISO 8601, in UTC
    methods: Mapping[str, str]
    documents: int
    words: int
    judgments_digest: str


RUNS = Table("runs", Run)


def same_task(one: Task, other: Task) -> bool:
    """Ignores places, so that neither a new comment nor moving the project makes the model stale."""

    def placeless(pairs: list[tuple[str, object]]) -> dict[str, object]:
        return {name: value for name, value in pairs if name not in ("line", "home")}

    return asdict(one, dict_factory=placeless) == asdict(other, dict_factory=placeless)


def judgments_digest(judgments: Judgments) -> str:
    """Ignores skips, and the order of answers: neither changes the model."""
    answers = sorted(
        _json(
            [
                [getattr(question, f.name) for f in fields(question) if f.compare],
                answer.yes,
                sorted(answer.wrong),
            ]
        )
        for question, answer in judgments.answers.items()
    )
    layers = [dict(judgments.spans), dict(judgments.templates), dict(judgments.clusters)]
    return sha256(_json([answers, layers]).encode()).hexdigest()


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=vars)
