"""The facade: one method a command, which loads, calls and saves.

Whatever is slow to import is imported by the method that needs it, so that `search` starts at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bootstrap import methods
from bootstrap.corpus.records import DETECT, Fields
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.excerpts import CONTEXT
from bootstrap.folder import Folder
from bootstrap.judgments import Answer, DocumentQuestion, Judgments
from bootstrap.methods import Method
from bootstrap.progress import SILENT, Watcher
from bootstrap.results import Result
from bootstrap.store.snapshot import snapshot
from bootstrap.task import config, scaffold
from bootstrap.task.spec import Task

if TYPE_CHECKING:
    from bootstrap.analysis.agreement import Agreement
    from bootstrap.analysis.concordance import Concordance
    from bootstrap.analysis.wordlists import Context, Frequencies
    from bootstrap.discovered import Discovered
    from bootstrap.explain import Explanation
    from bootstrap.export import Exported, Extraction, Output
    from bootstrap.findings import Findings
    from bootstrap.intake.adding import Added
    from bootstrap.intake.inputs import Input, Inputs, Remarks
    from bootstrap.intake.labelling import Imported
    from bootstrap.picking import Choices, Picked
    from bootstrap.removal import Removed
    from bootstrap.review.agenda import PastAnswer
    from bootstrap.review.session import Session
    from bootstrap.scoring import Scores
    from bootstrap.status import Status
    from bootstrap.store import Changes, Store
    from bootstrap.workbench.app import Workbench
    from bootstrap.wrappers import Learned
    from bootstrap.wrappers.inputs import Pages


@dataclass(frozen=True)
class Learning:
    added: Added  # from corpora/
    findings: Findings
    changes: Changes | None
    status: Status


@dataclass(frozen=True)
class Demo:
    project: Project
    learning: Learning
    results: Sequence[Result]
    report: Path
    table: Path
    credit: str


class Project:
    """A project's folder. A `watcher` that is a context manager is entered around each long piece of work.

    With the address of a Dask `scheduler`, texts are sent to that cluster to be parsed and extracted from.
    """

    def __init__(
        self, folder: str | Path = ".", watcher: Watcher = SILENT, scheduler: str | None = None
    ) -> None:
        self.folder = Folder(Path(folder).expanduser().resolve())
        self.watcher, self.scheduler = watcher, scheduler
        if not (self.folder.root / config.TASK_FILE).is_file():
            raise BootstrapError(
                f"{self.folder.root} is not a project: it has no {config.TASK_FILE}. "
                "Name one with `bootstrap -C DIR`, or make one with `bootstrap init DIR`."
            )

    @classmethod
    def init(
        cls,
        folder: str | Path,
        pack: str | None = None,
        language: str | None = None,
        watcher: Watcher = SILENT,
    ) -> Self:
        """Make a project, empty or from a starter pack."""
        scaffold.create(Path(folder).expanduser(), pack, language)
        return cls(folder, watcher)

    @property
    def task(self) -> Task:
        """bootstrap.toml and the seeds, as they are now."""
        return config.load_task(self.folder.root)

    def store(self) -> Store:
        """Open the database. Close it after use, as `with` does."""
        from bootstrap.store import Store

        return Store(self.folder.database)

    def add(self, *inputs: Input, fields: Fields = DETECT) -> Added:
        """Store files, folders, Document objects or lists of texts, and whatever is new in corpora/."""
        from bootstrap.intake import adding

        if not inputs and not self.folder.dropped():
            raise BootstrapError(
                f"Nothing to add. Name files or folders, or put some in {self.folder.corpora}."
            )
        with self.store() as store, _watching(self.watcher):
            return adding.add(store, self._inputs(inputs), self.folder.corpora, fields, self.watcher)

    def remove(self, *ids: str, like: Input = ()) -> Removed:
        """Erase the documents with these ids, or with a text in `like`, and learn again without them."""
        from bootstrap import pipeline, removal
        from bootstrap.intake.inputs import Remarks
        from bootstrap.language.cache import forget

        if not (ids or like):
            raise BootstrapError("Nothing to remove. Give documents' ids, or their file with --like.")
        same = (record.document for record in self._inputs([like]).records(DETECT, Remarks()))
        folder, learned = self.folder, None
        with self.store() as store, _watching(self.watcher), folder.turn(self.watcher):
            plan, reported = removal.plan(store, ids, same), folder.report.exists()
            # The new model comes first, so that a failure leaves the project as it was.
            if plan.receipt.relearned:
                task, chosen = self.task, _stored_methods(store)
                learned = pipeline.learn(plan.kept, task, plan.judgments, chosen, folder.cache, self.watcher)
            self.watcher.begin("Erasing")
            for cache in {folder.cache, folder.own_cache}:
                forget({text for one in plan.gone for text in (one.text, one.titled)}, cache)
            folder.delete_report()
            with store.transaction(write=True):
                store.remove(plan.receipt.ids)
                if learned:
                    store.save_run(learned.model, learned.findings, learned.results, task, plan.judgments)
            store.scrub()
        if reported and learned:
            self.report()
        return plan.receipt

    def label(
        self,
        file: str | Path | None = None,
        *,
        relevant: Input = (),
        irrelevant: Input = (),
        fields: Fields = DETECT,
    ) -> Imported:
        """Import a file of judgments, or label whole documents. One wrong line stops all of it."""
        from bootstrap.intake import labelling

        yes, no = self._inputs([relevant]), self._inputs([irrelevant])
        if not (file or yes or no):
            raise BootstrapError(
                "Nothing to label. Name a file of labels, or use --relevant or --irrelevant."
            )
        path = Path(file).expanduser() if file else None
        with self.store() as store:
            return labelling.label(store, lambda: self.task, path, yes, no, fields)

    def learn(self, *method_names: str) -> Learning:
        """Run the loops to their end and store the model. A name replaces the default of its stage."""
        from bootstrap import status

        chosen, task = methods.choose(method_names), self.task
        with self.store() as store, _watching(self.watcher):
            added = self._add_dropped(store)
            findings = self._learn(store, task, chosen)
            return Learning(added, findings, store.changes(), status.status(store, task, self.folder))

    @contextmanager
    def review(
        self,
        limit: int | None = None,
        kinds: Sequence[str] = (),
        *,
        order: str = "useful",
        change: Sequence[int] = (),
        seed: int = 0,
        who: str | None = None,
    ) -> Iterator[Session]:
        """Yield a session of questions. When it ends, the stored model reflects every answer.

        `order` may also be "random", "all" or "audit". `change` asks again by the numbers of `answers`.
        """
        from bootstrap.intake.inputs import Remarks
        from bootstrap.review.agenda import Agenda

        agenda = Agenda(limit, kinds, order, change, seed, who)
        task = self.task
        with self.store() as store:
            self._need_documents(store, Remarks())
            chosen = _stored_methods(store)
            with _watching(self.watcher):
                if agenda.needs_run(store, task):
                    self._learn(store, task, chosen)
                session = agenda.session(store, task, chosen, self.folder.cache, self.watcher)
            yield session
            # Asking the store, not the session, also takes in the answers of a review that was killed.
            if store.run() is None or "judgments" in store.stale(task):
                with _watching(self.watcher):
                    self._learn(store, task, chosen)
                agenda.note_relearning(store)

    def answers(self, kinds: Sequence[str] = ()) -> list[PastAnswer]:
        """Each answer and skip in force, with who gave it and when."""
        from bootstrap.review.agenda import past_answers

        with self.store() as store:
            return past_answers(store, kinds)

    @contextmanager
    def annotate(self, port: int = 0, who: str | None = None) -> Iterator[Workbench]:
        """Serve the workbench at its `address`. When it ends, the stored model reflects every change."""
        from bootstrap.workbench.app import open_workbench

        with self.store() as store, _watching(self.watcher):
            self._add_dropped(store)
        with open_workbench(self.folder, Project(self.folder.root)._catch_up, port, who) as workbench:
            yield workbench
        if workbench.changes:
            self._catch_up()

    def discover(
        self, query: str | None = None, method: str | None = None, *, reuse: bool = False
    ) -> Discovered:
        """Find terms, classes and events, with no seeds. With `reuse`, the latest findings will do."""
        from bootstrap import exploring

        with self.store() as store, _watching(self.watcher):
            self._add_dropped(store)
            return exploring.discover(store, self.task, self.folder, self.watcher, query, method, reuse)

    def pick(self, classes: Choices = (), events: Choices = ()) -> Picked:
        """Add discovered classes and events to the task. Each is a number or a name, as in 3 or "3=Drug"."""
        from bootstrap import picking

        return picking.pick(self.discover(reuse=True), self.folder.root, classes, events)

    def extract(
        self, *inputs: Input, only: str | None = None, min_confidence: float = 0.0, fields: Fields = DETECT
    ) -> Extraction:
        """Apply the stored model to the inputs, which are not added, or else to the project's documents."""
        from bootstrap.export import Extraction
        from bootstrap.intake.inputs import Remarks

        outside, remarks = self._inputs(inputs), Remarks()
        with self.store() as store, store.transaction():
            task, model = store.task(), store.model()
        produce = (
            partial(self._outside_results, model, outside, fields, remarks, only)
            if inputs
            else partial(self._own_results, only)
        )
        check = partial(self._output, inputs=outside.paths)
        return Extraction(produce, task, check, remarks, only, min_confidence)

    def report(self) -> Path:
        """Write reports/index.html, and return its path."""
        from bootstrap.report import write_report

        with self.store() as store, store.transaction():
            write_report(
                store, store.task() if store.run() else self.task, self.folder.report, self.folder.root.name
            )
        return self.folder.report

    def export(self, what: str, output: Output, judged: bool = False) -> Exported:
        """Write the "lexicon", "patterns", "terms" or "judgments", or another tool's format, such as "brat"."""
        from bootstrap import exploring, export
        from bootstrap.intake.inputs import Remarks

        target = self._output(output) if isinstance(output, str | Path) else output
        with self.store() as store:
            if what == "terms" and not judged:
                self._need_documents(store, Remarks())
                with _watching(self.watcher):
                    terms = exploring.terms(store, self.task, self.folder, self.watcher)
                return exploring.export_terms(terms, target)
            return export.export(store, lambda: self.task, what, target, judged)

    def status(self) -> Status:
        """Where the project stands, and what to do next."""
        from bootstrap import status

        with self.store() as store:
            return status.status(store, self.task, self.folder)

    def explain(self, thing: str) -> list[Explanation]:
        """Why a phrase, a pattern, a document or a filler was accepted or not."""
        from bootstrap.explain import explain

        with self.store() as store:
            return explain(store, thing)

    def search(
        self,
        query: str,
        *,
        by: str | None = None,
        sort: str | None = None,
        limit: int | None = None,
        width: int = CONTEXT,
        marked_by: str | None = None,
    ) -> Concordance:
        """Keyword in context, `by` "words", "class", "pattern" or "rule". Sort by "left", "match" or "right"."""
        from bootstrap.analysis.concordance import search
        from bootstrap.analysis.queries import Finder

        with snapshot(self.folder.database) as corpus, _watching(self.watcher):
            finder = Finder(corpus, lambda: self.task, self.folder.cache, self.watcher, marked_by)
            return search(finder, query, by, sort, limit, width)

    def words(self, limit: int | None = None) -> Frequencies:
        """The documents' words, the commonest first."""
        from bootstrap.analysis.wordlists import frequencies

        with snapshot(self.folder.database) as corpus:
            return frequencies(corpus, limit)

    def contexts(
        self,
        *classes: str,
        sort: str = "distinctiveness",
        limit: int | None = None,
        marked_by: str | None = None,
    ) -> list[Context]:
        """The words before, inside and after the spans of these classes, or of all."""
        from bootstrap.analysis.markup import Markup
        from bootstrap.analysis.wordlists import contexts

        with snapshot(self.folder.database) as corpus:
            return contexts(corpus, Markup(corpus, lambda: self.task, marked_by), classes, sort, limit)

    def agree(self, *sides: str | Path) -> Agreement:
        """Compare two people's judgments, or two files, or one of each."""
        from bootstrap.analysis.agreement import agree

        with self.store() as store, store.transaction():
            return agree(sides, store, lambda: self.task)

    def lexicons(self) -> dict[str, list[str]]:
        """Each class's seeds and accepted phrases, which can name the fields of a wrapper."""
        seeds = self.task.seeds.items()
        known = {name: [seed.phrase for seed in own if not seed.negative] for name, own in seeds}
        with self.store() as store:
            for entry in store.findings().lexicon if store.run() else ():
                if entry.accepted:
                    known.setdefault(entry.class_name, []).append(entry.phrase)
        return known

    def wrap(self, *pages: Pages, is_list: bool | None = None) -> Learned:
        """Learn a wrapper for a site's pages. If they have no examples, the lexicons name its fields."""
        from bootstrap import wrappers

        return wrappers.learn(*pages, is_list=is_list, lexicons=self.lexicons())

    @staticmethod
    def methods() -> tuple[Method, ...]:
        """The methods that `learn` and `wrap learn` can use."""
        return methods.METHODS + methods.WRAPPER_METHODS

    @staticmethod
    def score(gold: str | Path, predicted: str | Path) -> Scores:
        """Score whichever layers both files have."""
        from bootstrap.scoring import score_files

        return score_files(Path(gold).expanduser(), Path(predicted).expanduser())

    @classmethod
    def demo(
        cls, folder: str | Path = "bootstrap-demo", full: bool = False, watcher: Watcher = SILENT
    ) -> Demo:
        """Learn attacks from real news, and write the report and incidents.csv."""
        from bootstrap import demo
        from bootstrap.store import Judgment

        place = Folder(Path(folder).expanduser())
        place.check_free_for_demo()
        with _watching(watcher):
            news = demo.news(full, watcher)
        place.root.mkdir(parents=True, exist_ok=True)
        place.demo_mark.touch()
        made = (place.root / config.TASK_FILE).exists()
        project = cls(folder, watcher) if made else cls.init(folder, "terrorism", watcher=watcher)
        with project.store() as store, store.transaction(write=True):
            store.add(news)
            answered = store.judgments().labels  # a second run keeps what the user has said since
            store.merge(
                Judgment(DocumentQuestion(id), Answer(yes), who="model-labelled")
                for id, yes in demo.labels().items()
                if id not in answered
            )
        learning = project.learn()
        table = project.folder.root / "incidents.csv"
        extraction = project.extract()
        extraction.save(table)
        return Demo(project, learning, list(extraction), project.report(), table, demo.CREDIT)

    def _inputs(self, inputs: Iterable[Input]) -> Inputs:
        from bootstrap.intake.inputs import Inputs

        return Inputs.of(inputs, self.folder.root)

    def _output(self, output: str | Path, inputs: Iterable[Path] = ()) -> Path:
        from bootstrap import export

        path = export.check_output(output, inputs)
        if path.resolve().is_relative_to(self.folder.corpora.resolve()):
            raise BootstrapError(
                f"{path} is in corpora/, so it would be read as documents. Write it elsewhere."
            )
        return path

    def _add_dropped(self, store: Store) -> Added:
        from bootstrap.intake import adding

        added = adding.add(store, self._inputs([]), self.folder.corpora, DETECT, self.watcher)
        self._need_documents(store, added.remarks)
        return added

    def _need_documents(self, store: Store, remarks: Remarks) -> None:
        if not store.ids():
            raise BootstrapError(
                f"{self.folder.root} has no documents to learn from. "
                f"Store some with `bootstrap add PATH`.{remarks.reasons()}"
            )

    def _catch_up(self) -> None:
        with self.store() as store, _watching(self.watcher):
            if store.run() is None or store.stale(self.task):
                self._learn(store, self.task)

    def _learn(self, store: Store, task: Task, chosen: Mapping[str, str] | None = None) -> Findings:
        self.watcher.begin("Starting")
        from bootstrap import pipeline
        from bootstrap.language.cluster import workers_at

        with workers_at(self.scheduler) as workers, self.folder.turn(self.watcher):
            with store.transaction():
                documents, judgments = store.documents(), store.judgments()
                chosen = chosen or _stored_methods(store)
            learned = pipeline.learn(
                documents, task, judgments, chosen, self.folder.cache, self.watcher, workers
            )
            self.watcher.begin("Saving")
            store.save_run(learned.model, learned.findings, learned.results, task, judgments)
        return learned.findings

    def _own_results(self, only: str | None) -> Iterator[Result]:
        with self.store() as store, store.transaction():
            task = store.task()
            # A task that is only a filter is learned without parsing every document.
            if (only == "relevance" or task.seeds or task.events) and not store.stale(task):
                yield from store.each_result()
                return
            model, documents, judgments = store.model(), store.documents(), store.judgments()
        yield from self._extract(model, documents, judgments, self.folder.cache, only)

    def _outside_results(
        self, model: bytes, inputs: Inputs, fields: Fields, remarks: Remarks, only: str | None
    ) -> Iterator[Result]:
        documents = inputs.unstored(fields, remarks)
        if (first := next(documents, None)) is None:  # read early, so that a wrong path fails at once
            return
        yield from self._extract(model, chain([first], documents), None, self.folder.outside_cache, only)

    def _extract(
        self,
        model: bytes,
        documents: Iterable[Document],
        judgments: Judgments | None,
        cache: Path | None,
        only: str | None,
    ) -> Iterator[Result]:
        from bootstrap.language.cluster import workers_at

        with _watching(self.watcher), workers_at(self.scheduler) as workers:
            from bootstrap import pipeline

            yield from pipeline.extract(
                model,
                documents,
                judgments=judgments,
                home=self.folder.root,
                cache=cache,
                only=only,
                watcher=self.watcher,
                workers=workers,
            )


def _stored_methods(store: Store) -> Mapping[str, str]:
    return methods.choose(run.methods.values() if (run := store.run()) else ())


def _watching(watcher: Watcher) -> AbstractContextManager[object]:
    return watcher if isinstance(watcher, AbstractContextManager) else nullcontext()
