"""Questions, and what the user has said. A question is keyed by what a person sees, never by derived data."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from bootstrap.document import Passage
from bootstrap.results import Extent, Span


@dataclass(frozen=True)
class DocumentQuestion:
    kind: ClassVar[str] = "document"
    document: str


@dataclass(frozen=True)
class PhraseQuestion:
    kind: ClassVar[str] = "phrase"
    phrase: str
    class_name: str
    examples: tuple[Passage, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class PatternQuestion:
    """Has `class_name`, or `event` and `slot`, or `event` alone."""

    kind: ClassVar[str] = "pattern"
    pattern: str
    class_name: str | None = None
    event: str | None = None
    slot: str | None = None
    examples: tuple[Passage, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Fill:
    """Has offsets, or a `value` from the slot's fixed set."""

    slot: str
    start: int | None = None
    end: int | None = None
    value: str | None = None


@dataclass(frozen=True)
class TemplateQuestion:
    kind: ClassVar[str] = "template"
    document: str
    event: str
    fills: tuple[Fill, ...]
    sentence: Extent | None = field(default=None, compare=False)  # where the event is reported


@dataclass(frozen=True)
class CoreferenceQuestion:
    kind: ClassVar[str] = "coreference"
    document: str
    mentions: tuple[Extent, Extent]


@dataclass(frozen=True)
class SpanQuestion:
    """Whether one mention is of a class. It says nothing of the rest of its document."""

    kind: ClassVar[str] = "span"
    document: str
    start: int
    end: int
    class_name: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.class_name)


Question = (
    DocumentQuestion
    | PhraseQuestion
    | PatternQuestion
    | TemplateQuestion
    | CoreferenceQuestion
    | SpanQuestion
)
KINDS = ("document", "phrase", "pattern", "template", "coreference")  # that a review asks
ANSWER_KINDS = (*KINDS, "span")  # spans are judged in the workbench, unasked


def cost(question: Question) -> int:
    """What a question counts towards `--limit`."""
    return max(1, len(question.fills)) if isinstance(question, TemplateQuestion) else 1


@dataclass(frozen=True)
class Answer:
    """Yes or no. `n 2 4` to a template is a yes, with the fills at positions 1 and 3 `wrong`."""

    yes: bool
    wrong: frozenset[int] = frozenset()


@dataclass(frozen=True)
class KeyTemplate:
    """An imported template: for each slot its fillers, and for each filler its names."""

    event: str
    slots: Mapping[str, tuple[tuple[str, ...], ...]]


@dataclass(frozen=True)
class Judgments:
    """All that is in force. An imported `label` is an answer to that document's question.

    A layer is complete for its document, and is keyed by the document's id.
    """

    answers: Mapping[Question, Answer] = field(default_factory=dict)
    skipped: frozenset[Question] = frozenset()
    spans: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    templates: Mapping[str, tuple[KeyTemplate, ...]] = field(default_factory=dict)
    clusters: Mapping[str, tuple[tuple[Extent, ...], ...]] = field(default_factory=dict)

    @property
    def labels(self) -> dict[str, bool]:
        """Whether each labelled document is relevant."""
        return {q.document: a.yes for q, a in self.answers.items() if isinstance(q, DocumentQuestion)}

    @cached_property
    def by_document(self) -> Mapping[str, Mapping[Question, Answer]]:
        """The answers that are about one document, by its id."""
        found: dict[str, dict[Question, Answer]] = {}
        for question, answer in self.answers.items():
            if not isinstance(question, PhraseQuestion | PatternQuestion):
                found.setdefault(question.document, {})[question] = answer
        return found

    @cached_property
    def single_spans(self) -> Mapping[SpanQuestion, bool]:
        """The answers about single spans, but for those that their document's layer contradicts."""
        said = {q: answer.yes for q, answer in self.answers.items() if isinstance(q, SpanQuestion)}
        layers = {id: set(self.spans[id]) for id in self.spans.keys() & {q.document for q in said}}
        return {
            q: yes
            for q, yes in said.items()
            if q.document not in layers or yes == (q.span in layers[q.document])
        }

    @property
    def classes(self) -> set[str]:
        """The classes that the user has marked in text."""
        whole = {span.label for spans in self.spans.values() for span in spans}
        return whole | {question.class_name for question, yes in self.single_spans.items() if yes}

    @property
    def documents(self) -> set[str]:
        """The documents that have any judgment."""
        return {*self.by_document, *self.spans, *self.templates, *self.clusters}

    def about(self, ids: Collection[str]) -> "Judgments":
        """Only what is said of these documents."""

        def among(layer: Mapping[str, Any]) -> dict[str, Any]:
            return {id: layer[id] for id in ids if id in layer}

        answers = {q: answer for said in among(self.by_document).values() for q, answer in said.items()}
        return Judgments(answers, frozenset(), among(self.spans), among(self.templates), among(self.clusters))

    def documents_with(self, kind: str) -> set[str]:
        """The documents that have an answer of this kind, or its imported layer."""
        layers = {"phrase": self.spans, "template": self.templates, "coreference": self.clusters}
        asked = (getattr(question, "document", None) for question in self.answers if question.kind == kind)
        return {*layers.get(kind, ()), *filter(None, asked)}
