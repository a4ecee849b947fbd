"""The one door to a project's database."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from bootstrap.discovered import Discovered
from bootstrap.disk.scrubbing import scrub
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.findings import Findings
from bootstrap.judgments import Answer, Judgments, Question
from bootstrap.results import Result
from bootstrap.store import (
    audits,
    changes,
    database,
    discoveries,
    documents,
    erasure,
    finding_tables,
    fulltext,
    log,
    people,
    result_tables,
)
from bootstrap.store.audits import Audit
from bootstrap.store.changes import Changes
from bootstrap.store.database import scalar
from bootstrap.store.documents import Placed
from bootstrap.store.encoding import from_json, to_json
from bootstrap.store.log import Judgment, Subject
from bootstrap.store.runs import RUNS, Run, judgments_digest, same_task
from bootstrap.task.spec import Task


class Store:
    """Documents, judgments and the latest run. Every change is on disk when its method returns."""

    def __init__(self, path: Path, patience: float = database.PATIENCE) -> None:
        self.path = path
        with database.explaining_failures(path):
            self._db = database.connect(path, patience)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """Make several calls see one state of the database, or change all or nothing."""
        with database.explaining_failures(self.path), database.transaction(self._db, write):
            yield

    def add(self, incoming: Iterable[Document]) -> list[Placed]:
        """Store the documents that are new. A second text for one id gets an id of its own."""
        incoming = list(incoming)  # slow reading must not hold the lock
        with self.transaction(write=True):
            placed = [documents.place(self._db, document) for document in incoming]
            fulltext.catch_up(self._db)
        return placed

    def remove(self, ids: Collection[str]) -> None:
        """Delete documents, the judgments about them, and all that was learned. Follow it with `scrub`."""
        with self.transaction(write=True):
            erasure.erase(self._db, ids)

    def scrub(self) -> None:
        """Leave nothing that was deleted in the file's free pages or in its log."""
        with database.explaining_failures(self.path):
            scrub(self._db, self.path)

    def documents(self) -> list[Document]:
        """All documents, in the order added."""
        with self.transaction():
            return documents.select(self._db)

    def find(self, id: str) -> Document | None:
        with self.transaction():
            return documents.find(self._db, id)

    def document(self, id: str) -> Document:
        if (document := self.find(id)) is None:
            raise BootstrapError(f"The project has no document with the id {id!r}.")
        return document

    def ids(self) -> list[str]:
        with self.transaction():
            return [id for (id,) in self._db.execute("SELECT id FROM documents ORDER BY position")]

    def count(self) -> int:
        """How many documents there are."""
        with self.transaction():
            return scalar(self._db, "SELECT count(*) FROM documents")

    def files(self) -> dict[str, str]:
        """The digest that each file of corpora/ had when it was read."""
        with self.transaction():
            return dict(self._db.execute("SELECT path, digest FROM files"))

    def note_files(self, digests: Mapping[str, str]) -> None:
        with self.transaction(write=True):
            self._db.executemany("REPLACE INTO files VALUES (?, ?)", digests.items())

    def record(self, question: Question, answer: Answer | None, who: str | None = None) -> None:
        """Record an answer, or a skip for None."""
        with self.transaction(write=True):
            if (id := getattr(question, "document", None)) is not None:
                self.document(id)  # another command may have removed it since the question was asked
            log.append(self._db, Judgment(question, answer, who or log.user()))

    def retract(self, question: Question) -> None:
        """Undo the latest answer or skip of a question."""
        with self.transaction(write=True):
            log.append(self._db, Judgment(question, None), undo=True)

    def merge(self, incoming: Iterable[Judgment]) -> list[Judgment]:
        """Record and return the judgments that are news. The last on a subject wins."""
        incoming = list(incoming)
        with self.transaction(write=True):
            new = people.news(log.read(self._db), incoming)
            for judgment in new:
                log.append(self._db, judgment)
        return new

    def revise(self, document: str, said: Mapping[Subject, Judgment | None], who: str) -> None:
        """Put these judgments of one document in force. After None, nothing stands on that subject."""
        with self.transaction(write=True):
            self.document(document)
            log.withdraw(self._db, document, (subject for subject in said if not said[subject]), who)
            for judgment in filter(None, said.values()):
                log.append(self._db, judgment)

    def in_force(self, document: str | None = None) -> list[Judgment]:
        """Each answer, skip and layer that stands, or those of one document, with who gave it and when."""
        with self.transaction():
            return log.replay(self._db, document)

    def sizes(self) -> tuple[int, int]:
        """How many documents there are, and how many rows the log has: a quick way to notice a change."""
        with self.transaction():
            return self.count(), scalar(self._db, "SELECT count(*) FROM judgments")

    def judgments(self) -> Judgments:
        return log.gather(self.in_force())

    def people(self) -> dict[str, Judgments]:
        """What each person has said, overridden or not."""
        with self.transaction():
            return people.by_person(log.read(self._db))

    def save_run(
        self, model: bytes, findings: Findings, results: Sequence[Result], task: Task, judgments: Judgments
    ) -> None:
        """Replace what was learned, wholly or not at all. `task` and `judgments` are what it learned from."""
        db = self._db
        with self.transaction(write=True):
            previous = self.run()
            before = changes.inventory(db) if previous else None
            run = Run(
                number=previous.number + 1 if previous else 1,
                finished=log.now(),
                methods=dict(findings.methods),
                documents=findings.documents,
                words=findings.words,
                judgments_digest=judgments_digest(judgments),
            )
            RUNS.insert(db, [RUNS.row(run)])
            placeless = replace(task, home=Path())  # so that the project can be moved
            db.execute("DELETE FROM model")
            db.execute(
                "INSERT INTO model VALUES (?, ?, ?)",
                [run.number, to_json(placeless), model],
            )
            finding_tables.write(db, findings)
            result_tables.create(db)
            result_tables.append(db, results)
            changes.write(db, before)

    def runs(self) -> tuple[Run, ...]:
        with self.transaction():
            return RUNS.values(self._db)

    def run(self) -> Run | None:
        """The latest run, or None before the first."""
        with self.transaction():
            return next(iter(RUNS.values(self._db, "WHERE number = (SELECT max(number) FROM runs)")), None)

    def audits(self) -> tuple[Audit, ...]:
        """The samples that audits have drawn, oldest first."""
        with self.transaction():
            return audits.read(self._db)

    def save_audit(self, audit: Audit) -> None:
        with self.transaction(write=True):
            audits.write(self._db, audit)

    def discovered(self) -> Discovered | None:
        """What the latest `discover` found, or None before the first."""
        with self.transaction():
            return discoveries.read(self._db)

    def save_discovered(self, found: Discovered) -> None:
        with self.transaction(write=True):
            discoveries.write(self._db, found)

    def model(self) -> bytes:
        with self._learned():
            return scalar(self._db, "SELECT data FROM model")

    def task(self) -> Task:
        """The task as the latest run saw it."""
        with self._learned():
            return from_json(scalar(self._db, "SELECT task FROM model"), Task)

    def findings(self) -> Findings:
        with self._learned() as run:
            return finding_tables.read(self._db, run)

    def results(self) -> list[Result]:
        """One for each document that the latest run saw, in order."""
        return list(self.each_result())

    def each_result(self, mentions_too: bool = True) -> Iterator[Result]:
        """The same, read one at a time. Spans and clusters are the `mentions`."""
        with self._learned():
            yield from result_tables.read(self._db, mentions_too)

    def result(self, id: str) -> Result | None:
        """None if the latest run did not see the document."""
        with self._learned():
            return next(result_tables.read(self._db, True, result_tables.IN_DOCUMENT, id), None)

    def notable_results(self) -> list[Result]:
        """Those that are relevant or have a template, without their mentions."""
        notable = "WHERE relevant OR document IN (SELECT document FROM templates)"
        with self._learned():
            return list(result_tables.read(self._db, False, notable))

    def dates(self) -> list[str]:
        """Of the documents that the latest run saw, where they have one."""
        with self._learned():
            rows = self._db.execute("SELECT metadata FROM documents JOIN relevance ON document = id")
            return [str(date) for (metadata,) in rows if (date := json.loads(metadata).get("date"))]

    def confidences(self) -> list[tuple[str, str, float]]:
        """The document, the text and the confidence of each span and each filler of the latest run."""
        with self._learned():
            return result_tables.confidences(self._db)

    def changes(self) -> Changes | None:
        """What the latest run gained and lost, or None if no run came before it."""
        with self.transaction():
            runs = self.runs()
            return changes.read(self._db, runs[-2].finished) if len(runs) > 1 else None

    def stale(self, task: Task) -> tuple[str, ...]:
        """Which of "documents", "judgments" and "task" have changed since the latest run."""
        with self._learned() as run:
            changed = {
                "documents": self.count() != result_tables.RELEVANCE.count(self._db),
                "judgments": judgments_digest(self.judgments()) != run.judgments_digest,
                "task": not same_task(task, self.task()),
            }
        return tuple(name for name in changed if changed[name])

    @contextmanager
    def _learned(self) -> Iterator[Run]:
        with self.transaction():
            if (run := self.run()) is None:
                raise BootstrapError(
                    f"Nothing has been learned in {self.path.parent} yet. Run `bootstrap learn` there first."
                )
            yield run
