"""Where a project stands, and what to do next."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from bootstrap.audit.quality import Quality, quality
from bootstrap.disk.folder import Folder
from bootstrap.judgments import ANSWER_KINDS
from bootstrap.operations.workspace import Workspace
from bootstrap.store.snapshot import Snapshot
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Step:
    command: str  # what follows `bootstrap`; empty where the step is to edit a file
    purpose: str


@dataclass(frozen=True)
class Model:
    """A summary of the latest run."""

    finished: str
    methods: Mapping[str, str]
    documents: int
    words: int
    lexicon: Mapping[str, int]  # accepted phrases by class, seeds included
    patterns: int
    relevant: int
    templates: Mapping[str, int]  # by event
    stale: tuple[str, ...]  # which of "documents", "judgments" and "task" have changed since


@dataclass(frozen=True)
class Status:
    project: str
    language: str
    documents: int
    seeds: Mapping[str, int]  # by class
    events: tuple[str, ...]
    answers: Mapping[str, int]  # by kind of question; a document's label is an answer
    skipped: int
    layers: Mapping[str, int]  # documents whose spans, templates or clusters are complete
    model: Model | None
    quality: Quality
    next: tuple[Step, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def status(here: Workspace, task: Task) -> Status:
    folder = here.folder
    with here.snapshot() as store:
        judgments = store.judgments()
        kinds = Counter(question.kind for question in judgments.answers)
        found = Status(
            project=str(folder.root),
            language=task.language,
            documents=store.count(),
            seeds={name: sum(not seed.negative for seed in seeds) for name, seeds in task.seeds.items()},
            events=tuple(event.name for event in task.events),
            answers={kind: kinds[kind] for kind in ANSWER_KINDS},
            skipped=len(judgments.skipped),
            layers={name: len(getattr(judgments, name)) for name in ("spans", "templates", "clusters")},
            model=_model(store, task),
            quality=quality(store),
        )
    return replace(found, next=tuple(_steps(found, folder, bool(task.rules))))


def _model(store: Snapshot, task: Task) -> Model | None:
    if (run := store.run()) is None:
        return None
    learned = store.task()
    return Model(
        finished=run.finished,
        methods=run.methods,
        documents=run.documents,
        words=run.words,
        lexicon=dict.fromkeys(learned.seeds, 0) | store.lexicon_sizes(),
        patterns=store.pattern_count(),
        relevant=store.relevant_count(),
        templates={event.name: 0 for event in learned.events} | store.template_counts(),
        stale=store.stale(task),
    )


def _steps(status: Status, folder: Folder, ruled: bool) -> Iterator[Step]:
    model = status.model
    if not any(
        [ruled, *status.seeds.values(), *status.events, *status.answers.values(), *status.layers.values()]
    ):
        yield Step("", "Write about ten phrases for each class in seeds/<class>.txt, one a line.")
        if status.documents:
            yield Step("discover", "or see what the documents hold, and pick from that")
            yield Step("annotate", "or mark up some text instead")
    if not status.documents and not folder.dropped():
        yield Step("add PATH", "store your documents")
    if model is None:
        yield Step("learn", "grow lexicons and patterns")
        return
    if model.stale:
        yield Step("learn", "bring the model up to date")
    yield Step("review", "improve it by answering questions")
    if any(status.answers.values()) and status.quality.audit is None:
        yield Step("review --audit", "measure how good it is")
    report = folder.report
    if not report.exists() or report.stat().st_mtime < datetime.fromisoformat(model.finished).timestamp():
        yield Step("report", "read what was learned, and why")
    yield Step("extract -o results.csv", "get a table of results")
