"""The facade: one method a command.

Nothing slow is imported here: `operations` loads each of its modules on first use, so `status` starts at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bootstrap import methods, operations
from bootstrap.corpus.records import DETECT, Fields
from bootstrap.disk.folder import Folder
from bootstrap.errors import BootstrapError
from bootstrap.excerpts import CONTEXT
from bootstrap.operations.workspace import Workspace
from bootstrap.progress import SILENT, Watcher
from bootstrap.task import config, scaffold

if TYPE_CHECKING:
    from bootstrap.analysis.agreement import Agreement
    from bootstrap.analysis.concordance import Concordance
    from bootstrap.analysis.wordlists import Context, Frequencies
    from bootstrap.discovered import Discovered
    from bootstrap.explain import Explanation
    from bootstrap.export.choice import Exported
    from bootstrap.export.extraction import Extraction
    from bootstrap.export.files import Output
    from bootstrap.intake.adding import Added
    from bootstrap.intake.inputs import Input
    from bootstrap.intake.labelling import Imported
    from bootstrap.methods import Method
    from bootstrap.operations.learning import Learning
    from bootstrap.operations.picking import Choices, Picked
    from bootstrap.operations.removing import Removed
    from bootstrap.operations.status import Status
    from bootstrap.results import Result
    from bootstrap.review.agenda import PastAnswer
    from bootstrap.review.session import Session
    from bootstrap.scoring import Scores
    from bootstrap.store import Store
    from bootstrap.task.spec import Task
    from bootstrap.workbench.app import Workbench
    from bootstrap.wrappers import Learned
    from bootstrap.wrappers.inputs import Pages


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
        return self._here.task()

    def store(self) -> Store:
        """Open the database. Close it after use, as `with` does."""
        return self._here.store()

    def add(self, *inputs: Input, fields: Fields = DETECT) -> Added:
        """Store files, folders, Document objects or lists of texts, and whatever is new in corpora/."""
        return operations.adding.add(self._here, inputs, fields)

    def remove(self, *ids: str, like: Input = ()) -> Removed:
        """Erase the documents with these ids, or with a text in `like`, and learn again without them."""
        return operations.removing.remove(self._here, ids, like)

    def label(
        self,
        file: str | Path | None = None,
        *,
        relevant: Input = (),
        irrelevant: Input = (),
        fields: Fields = DETECT,
    ) -> Imported:
        """Import a file of judgments, or label whole documents. One wrong line stops all of it."""
        return operations.adding.label(self._here, file, relevant, irrelevant, fields)

    def learn(self, *method_names: str) -> Learning:
        """Run the loops to their end and store the model. A name replaces the default of its stage."""
        return operations.learning.learn(self._here, method_names)

    def review(
        self,
        limit: int | None = None,
        kinds: Sequence[str] = (),
        *,
        order: str = "useful",
        change: Sequence[int] = (),
        seed: int = 0,
        who: str | None = None,
    ) -> AbstractContextManager[Session]:
        """A session of questions, for `with`. When it ends, the stored model reflects every answer.

        `order` may also be "random", "all" or "audit". `change` asks again by the numbers of `answers`.
        """
        agenda = operations.reviewing.Agenda(limit, kinds, order, change, seed, who)
        return operations.reviewing.review(self._here, agenda)

    def answers(self, kinds: Sequence[str] = ()) -> list[PastAnswer]:
        """Each answer and skip in force, with who gave it and when."""
        return operations.reviewing.answers(self._here, kinds)

    def annotate(self, port: int = 0, who: str | None = None) -> AbstractContextManager[Workbench]:
        """Serve the workbench at its `address`. When it ends, the stored model reflects every change."""
        return operations.reviewing.annotate(self._here, port, who)

    def discover(
        self, query: str | None = None, method: str | None = None, *, reuse: bool = False
    ) -> Discovered:
        """Find terms, classes and events, with no seeds. With `reuse`, the latest findings will do."""
        return operations.exploring.discover(self._here, query, method, reuse)

    def pick(self, classes: Choices = (), events: Choices = ()) -> Picked:
        """Add discovered classes and events to the task. Each is a number or a name, as in 3 or "3=Drug"."""
        return operations.picking.pick(self.discover(reuse=True), self.folder.root, classes, events)

    def extract(
        self, *inputs: Input, only: str | None = None, min_confidence: float = 0.0, fields: Fields = DETECT
    ) -> Extraction:
        """Apply the stored model to the inputs, which are not added, or else to the project's documents."""
        return operations.extracting.extract(self._here, inputs, only, min_confidence, fields)

    def report(self) -> Path:
        """Write reports/index.html, and return its path."""
        return operations.reporting.report(self._here)

    def export(self, what: str, output: Output, judged: bool = False) -> Exported:
        """Write the "lexicon", "patterns", "terms" or "judgments", or another tool's format, such as "brat"."""
        return operations.exporting.export(self._here, what, output, judged)

    def status(self) -> Status:
        """Where the project stands, and what to do next."""
        return operations.status.status(self._here, self.task)

    def explain(self, thing: str) -> list[Explanation]:
        """Why a phrase, a pattern, a document or a filler was accepted or not."""
        from bootstrap.explain import explain

        with self._here.snapshot() as store:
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

        with self._here.snapshot() as corpus, self._here.watching():
            finder = Finder(corpus, self._here.task, self.folder.cache, self.watcher, marked_by)
            return search(finder, query, by, sort, limit, width)

    def words(self, limit: int | None = None) -> Frequencies:
        """The documents' words, the commonest first."""
        from bootstrap.analysis.wordlists import frequencies

        with self._here.snapshot() as corpus:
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

        with self._here.snapshot() as corpus:
            return contexts(corpus, Markup(corpus, self._here.task, marked_by), classes, sort, limit)

    def agree(self, *sides: str | Path) -> Agreement:
        """Compare two people's judgments, or two files, or one of each."""
        from bootstrap.analysis.agreement import agree

        with self._here.snapshot() as store:
            return agree(sides, store, self._here.task)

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
        credit = operations.demonstrating.prepare(Path(folder).expanduser(), full, watcher)
        project = cls(folder, watcher)
        learning, extraction = project.learn(), project.extract()
        table = project.folder.root / "incidents.csv"
        extraction.save(table)
        return Demo(project, learning, list(extraction), project.report(), table, credit)

    @property
    def _here(self) -> Workspace:
        return Workspace(self.folder, self.watcher, self.scheduler)
