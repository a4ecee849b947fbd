"""The spans of a project's documents: the user's where they have marked one up, and elsewhere the model's."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

from bootstrap.analysis.choices import check_choice
from bootstrap.analysis.matches import Matches
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.language.letters import fold
from bootstrap.store.snapshot import Marked, Snapshot
from bootstrap.task.spec import Task

MARKERS = ("user", "model")


class Markup:
    """`marked_by` keeps to one of the two."""

    def __init__(self, corpus: Snapshot, task: Callable[[], Task], marked_by: str | None) -> None:
        check_choice("whose mark-up", marked_by, MARKERS)
        self._corpus, self._task = corpus, task
        self._user, self._model = marked_by != "model", marked_by != "user"

    @cached_property
    def _hierarchy(self) -> Mapping[str, Sequence[str]]:
        """As the spans were learned under it, which is also far quicker to read than the task's files."""
        if self._corpus.learned:
            return self._corpus.model_hierarchy()
        task = self._task()
        return {**dict.fromkeys(task.seeds, ()), **task.narrower}

    @cached_property
    def classes(self) -> list[str]:
        """Those of the task, and any others that have spans."""
        marked = {label for spans in self._corpus.user_spans.values() for _, _, label, _ in spans}
        return sorted({*self._hierarchy, *marked, *self._corpus.model_classes()})

    def find_class(self, typed: str) -> str | None:
        """The class of that name, in any case."""
        if typed in self._hierarchy:  # which saves a pass over the spans
            return typed
        alike = (name for name in self.classes if fold(name) == fold(typed))
        return typed if typed in self.classes else next(alike, None)

    def class_named(self, typed: str) -> str:
        if (name := self.find_class(typed)) is None:
            known = f"The classes are {', '.join(self.classes)}." if self.classes else "It has none yet."
            raise BootstrapError(f"{typed!r} is not a class of this project. {known}")
        return name

    def within(self, name: str) -> set[str]:
        """The class and all its narrower ones."""
        return {name}.union(*map(self.within, self._hierarchy.get(name, ())))

    def documents(self) -> list[int]:
        """The positions of those whose spans are known, though they may have none."""
        self._need_spans()
        own = self._corpus.user_spans.keys()
        tagged = self._corpus.model_documents() - own if self._model else ()
        return sorted({*tagged, *(own if self._user else ())})

    def spans(self, document: Document, classes: Collection[str]) -> list[Marked]:
        """In reading order."""
        own = self._corpus.user_spans.get(self._corpus.positions[document.id])
        return sorted(self._corpus.model_spans(document.id, classes) if own is None else _of(own, classes))

    def matches(self, name: str) -> Matches:
        classes, corpus = self.within(self.class_named(name)), self._corpus
        self._need_spans()
        counts = corpus.model_counts(classes) if self._model else {}
        counts |= {at: len(_of(own, classes)) if self._user else 0 for at, own in corpus.user_spans.items()}
        positions = sorted(filter(counts.get, counts))
        found = ((document, self.spans(document, classes)) for document in map(corpus.document, positions))
        return Matches(sum(counts.values()), len(positions), found)

    def _need_spans(self) -> None:
        if not ((self._user and self._corpus.user_spans) or (self._model and self._corpus.learned)):
            remedies = ["run `bootstrap learn`"] * self._model + [
                "import some with `bootstrap label`"
            ] * self._user
            raise BootstrapError(f"There is no such mark-up yet. To get it, {' or '.join(remedies)}.")


def _of(spans: Iterable[Marked], classes: Collection[str]) -> set[Marked]:
    return {span for span in spans if span[2] in classes}
