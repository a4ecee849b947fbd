"""One side of a comparison: what a person has said in a project, or what a file holds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bootstrap.corpus.labels import Answered, Labelled, read_labels
from bootstrap.corpus.records import Problem
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.exchange import formats
from bootstrap.exchange.annotated import Losses
from bootstrap.exchange.matching import with_stored_documents
from bootstrap.intake.inputs import Remarks
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    DocumentQuestion,
    Judgments,
    PatternQuestion,
    PhraseQuestion,
    Question,
    SpanQuestion,
    TemplateQuestion,
)
from bootstrap.language.letters import fold
from bootstrap.results import Extent
from bootstrap.scoring.layers import Layers
from bootstrap.task.spec import Task

LAYERS = ("spans", "templates", "clusters")


@dataclass(frozen=True, order=True)
class Claim:
    """Something that is answered yes or no. A template question makes a claim for each of its fills."""

    kind: str  # of the question
    document: str = ""
    extents: tuple[Extent, ...] = ()
    about: str = ""


@dataclass(frozen=True)
class Opinions:
    name: str
    judgments: Judgments
    documents: Mapping[str, Document]  # those whose texts are known

    @classmethod
    def read(cls, path: Path, task: Task, known: Mapping[str, Document]) -> "Opinions":
        """Any file that `label` reads. A text that is `known` goes by its id there, as it would on import."""
        format = formats.detect(path)
        lines = list(formats.read(path, format, task, Losses()) if format else read_labels(path))
        if problems := [line for line in lines if isinstance(line, Problem)]:
            raise BootstrapError(f"{path} cannot be compared. Mend this first:{Remarks(problems).reasons()}")
        answers = {line.question: line.answer for line in lines if isinstance(line, Answered) and line.answer}
        layers: dict[str, dict[str, Any]] = {name: {} for name in LAYERS}
        documents = dict(known)
        labelled = (line for line in lines if isinstance(line, Labelled))
        for line in with_stored_documents(labelled, list(known.values()), Losses()):
            if line.document:
                documents[line.id] = replace(line.document, id=line.id)
            if line.relevant is not None:
                answers[DocumentQuestion(line.id)] = Answer(line.relevant)
            for name in LAYERS:
                if (layer := getattr(line, name)) is not None:
                    layers[name][line.id] = layer
        return cls(str(path), Judgments(answers, frozenset(), **layers), documents)

    def layers(self, id: str) -> Layers:
        return Layers(id, **{name: getattr(self.judgments, name).get(id) for name in LAYERS})

    def claims(self) -> dict[Claim, bool]:
        return dict(pair for asked in self.judgments.answers.items() for pair in _claims(*asked))


def _claims(question: Question, answer: Answer) -> Iterable[tuple[Claim, bool]]:
    match question:
        case DocumentQuestion():
            claim = Claim(question.kind, question.document)
        case PhraseQuestion():
            phrase = " ".join(fold(question.phrase).split())
            claim = Claim(question.kind, about=f"“{phrase}” as {question.class_name}")
        case PatternQuestion():
            purpose = ": ".join(filter(None, (question.class_name, question.event, question.slot)))
            claim = Claim(question.kind, about=f"“{question.pattern}” for {purpose or 'relevance'}")
        case CoreferenceQuestion():
            claim = Claim(question.kind, question.document, tuple(sorted(question.mentions)))
        case SpanQuestion():
            claim = Claim(
                question.kind, question.document, ((question.start, question.end),), question.class_name
            )
        case TemplateQuestion():
            if question.fills:
                return _fills(question, answer)
            claim = Claim(question.kind, question.document, about=question.event)
    return [(claim, answer.yes)]


def _fills(question: TemplateQuestion, answer: Answer) -> Iterator[tuple[Claim, bool]]:
    """Two people may be shown one event with other fills, as the model changes. Those in common still count."""
    for number, fill in enumerate(question.fills):
        extents = () if fill.start is None or fill.end is None else ((fill.start, fill.end),)
        about = f"{question.event}: {fill.slot}" + ("" if extents else f" is {fill.value}")
        yield (
            Claim(question.kind, question.document, extents, about),
            answer.yes and number not in answer.wrong,
        )
