"""The spans of a project's documents: the model's, as the user's judgments replace or amend them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

from bootstrap.analysis.choices import check_choice
from bootstrap.analysis.matches import Match, Matches
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.language.letters import fold
from bootstrap.overruling.spans import spans_of
from bootstrap.results import Result, Span
from bootstrap.store.snapshot import Snapshot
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
        task = self._corpus.task() if self._corpus.learned else self._task()
        return {**dict.fromkeys(task.seeds, ()), **task.narrower}

    @cached_property
    def classes(self) -> list[str]:
        """Those of the task, and any others that have spans."""
        return sorted({*self._hierarchy, *self._corpus.markup.classes, *self._corpus.model_classes()})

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
        corpus = self._corpus
        complete = {corpus.positions[id] for id in corpus.markup.spans}
        tagged = corpus.model_documents() - complete if self._model else ()
        return sorted({*tagged, *(corpus.positions[id] for id in self._own if self._user)})

    def spans(self, document: Document, classes: Collection[str]) -> list[Match]:
        """In reading order."""
        judged = self._judged.get(document.id)
        return sorted(_of(self._corpus.model_spans(document.id) if judged is None else judged, classes))

    def matches(self, name: str) -> Matches:
        classes, corpus = self.within(self.class_named(name)), self._corpus
        self._need_spans()
        counts = corpus.model_counts(classes) if self._model else {}
        counts |= {corpus.positions[id]: len(_of(spans, classes)) for id, spans in self._judged.items()}
        positions = sorted(filter(counts.get, counts))
        found = ((document, self.spans(document, classes)) for document in map(corpus.at, positions))
        return Matches(sum(counts.values()), len(positions), found)

    @cached_property
    def _own(self) -> dict[str, set[Span]]:
        """What the user has marked, by document: a complete layer, or else single spans."""
        said = self._corpus.markup
        own = {id: set(spans) for id, spans in said.spans.items()}
        for question, yes in said.single_spans.items():
            if yes:
                own.setdefault(question.document, set()).add(question.span)
        return own

    @cached_property
    def _judged(self) -> dict[str, list[Span]]:
        """The wanted spans of each document in whose mark-up the user has had a say."""
        said, judged = self._corpus.markup, {}
        for id in said.documents:
            guesses = () if id in said.spans else self._corpus.model_spans(id)
            spans, own = spans_of(Result(Document(id, ""), False, 0.0, guesses), said), self._own.get(id, ())
            judged[id] = [span for span in spans if (self._user if span in own else self._model)]
        return judged

    def _need_spans(self) -> None:
        if not ((self._user and self._own) or (self._model and self._corpus.learned)):
            remedies = {
                "run `bootstrap learn`": self._model,
                "mark some with `bootstrap annotate` or import it with `bootstrap label`": self._user,
            }
            either = " or ".join(filter(remedies.get, remedies))
            raise BootstrapError(f"There is no such mark-up yet. To get it, {either}.")


def _of(spans: Iterable[Span], classes: Collection[str]) -> set[Match]:
    return {(span.start, span.end, span.label, span.confidence) for span in spans if span.label in classes}
