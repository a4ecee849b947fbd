"""Everything that the stages made of one set of documents, and the results that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bootstrap.arrays import Floats
from bootstrap.discourse.choices import Templates, with_choices
from bootstrap.discourse.coreference import Chains
from bootstrap.discourse.pointers import bare_templates, with_pointers
from bootstrap.document import Document
from bootstrap.judgments import Judgments, TemplateQuestion
from bootstrap.language.index import Index
from bootstrap.overruling import overrule
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.events import Signalled
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.model import Model
from bootstrap.pipeline.rules import Ruled, with_rules
from bootstrap.pipeline.slots.lessons import lessons_of
from bootstrap.pipeline.slots.offering import Offered, Scene
from bootstrap.results import Result, Span


@dataclass(frozen=True)
class Outcome:
    """A layer is None where the task does not call for it."""

    documents: Sequence[Document]
    relevance: Floats
    index: Index | None = None
    classified: Classified | None = None
    signalled: Signalled | None = None
    chains: Chains | None = None
    offered: Offered | None = None
    ruled: Ruled | None = None

    def scene(self, model: Model, judged: Judged) -> Scene:
        """What the slots are filled from, once the classes, the events and coreference have run."""
        assert self.index and self.signalled and self.chains
        classified = self.ruled.for_slots if self.ruled else self.classified
        hits = self.signalled.hits
        return Scene(
            self.index, model.task, model.names, classified, hits, self.chains, self.relevance, judged
        )

    def results(self, model: Model, judgments: Judgments) -> list[Result]:
        """A judgment beats the model."""
        spans, templates = self._spans(model), self._templates(model, judgments)
        clusters = self.chains.clusters(self.index.tokens) if self.chains and self.index else None
        guessed = (
            Result(
                document,
                bool(self.relevance[number] >= 0.5),
                float(self.relevance[number]),
                tuple(spans[number]),
                templates[number],
                clusters[number] if clusters else (),
            )
            for number, document in enumerate(self.documents)
        )
        return [overrule(result, judgments) for result in guessed]

    def _spans(self, model: Model) -> list[list[Span]]:
        spans: list[list[Span]] = [[] for _ in self.documents]
        if self.index and self.classified and model.classes:
            marks = self.classified.marks
            documents = self.index.tokens.document[marks.start]
            columns = documents, marks.start, marks.end, marks.label, marks.confidence
            credits = self.ruled.credits() if self.ruled else [""] * len(marks.start)
            for document, start, end, label, chance, rule in zip(
                *(c.tolist() for c in columns), credits, strict=True
            ):
                extent = model.classes.trims.extent(self.index.tokens, start, end, label)
                spans[document].append(Span(*extent, model.classes.names[label], chance, rule))
        return spans

    def drafts(self, model: Model, judged: Judged) -> Templates:
        """Each document's templates, with only their slots for phrases filled."""
        if not self.signalled:
            return [()] * len(self.documents)
        found = bare_templates(judged.tokens, model.task.events, self.signalled.hits, self.relevance)
        if self.offered and model.slots:
            assembler, table, filler = self.offered.assembler, self.offered.table, model.slots.filler
            chances, rulings = filler.chances(table), lessons_of(assembler, judged).rulings
            for some, more in zip(
                found, assembler.templates(chances, filler.cut, model.slots.merger, rulings), strict=True
            ):
                some += more
        if self.ruled and self.index:
            found = with_rules(found, self.index, self.ruled, judged)
        refused = {id for id, yes in judged.judgments.labels.items() if not yes}
        denied = {
            (question.document, question.event)
            for question, answer in judged.judgments.answers.items()
            if isinstance(question, TemplateQuestion)
            and not answer.yes
            and all(f.start is None for f in question.fills)
        }
        return [
            tuple(
                t
                for t in some
                if t.confirmed or not (document.id in refused or (document.id, t.event) in denied)
            )
            for document, some in zip(self.documents, found, strict=True)
        ]

    def _templates(self, model: Model, judgments: Judgments) -> Templates:
        if not self.index:
            return [()] * len(self.documents)
        judged = Judged(self.index.tokens, judgments)
        found = with_choices(self.index, model.choosers, self.drafts(model, judged), judged.choices())
        return [with_pointers(some, model.task.events) for some in found]
