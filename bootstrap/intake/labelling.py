"""Import judgments: all of them, or none if any line is wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bootstrap.corpus.labels import Answered, Labelled, read_labels
from bootstrap.corpus.readers import Fields, Problem
from bootstrap.corpus.records import Note
from bootstrap.corpus.sources import Source
from bootstrap.errors import BootstrapError
from bootstrap.exchange import matching
from bootstrap.exchange.annotated import Losses
from bootstrap.intake.inputs import Inputs, Remarks
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    DocumentQuestion,
    Question,
    SpanQuestion,
    TemplateQuestion,
)
from bootstrap.store import Judgment, Layer, Store
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Imported:
    recorded: int
    unchanged: int  # judgments that were in force already
    documents: int  # that were new to the project
    remarks: Remarks


def label(
    store: Store,
    task: Callable[[], Task],
    file: Path | None,
    relevant: Inputs,
    irrelevant: Inputs,
    fields: Fields,
) -> Imported:
    """Only other tools' formats need the `task`, so a fault in it does not stop the rest."""
    from bootstrap.exchange import formats  # late, since it is slow to import

    remarks = Remarks()
    lines: list[Labelled | Answered | Problem] = []
    if file:
        format = fields.read_as or formats.detect(file)
        if format and format in formats.FORMATS:
            losses, current = Losses(), task()
            lines += _fitted(formats.read(file, format, current, losses), store, current, losses)
            told = [f"read as {format}.", *losses.sentences()]
            if all(isinstance(line, Labelled) and not any(_judgments(line)) for line in lines):
                raise BootstrapError(" ".join([f"{file} holds no judgments. It was", *told]))
            remarks.notes += [Note(Source(file).place, message) for message in told]
        else:
            lines += read_labels(file, fields)
        if not lines:
            raise BootstrapError(
                f"{file} is empty. Give a line for each document, with its id and its label."
            )
    lines += _whole_files(relevant, irrelevant, fields, remarks)
    with store.transaction(write=True):
        before = store.count()
        # Documents first, since a line may point into one that a later line brings.
        lines = [_with_stored_id(store, line) if isinstance(line, Labelled) else line for line in lines]
        judgments: list[Judgment] = []
        problems = []
        for line in lines:
            if problem := line if isinstance(line, Problem) else _fault(store, line):
                problems.append(problem)
            elif not isinstance(line, Problem):
                judgments += _judgments(line)
        if problems:
            raise BootstrapError(
                f"Nothing was imported. Mend this and try again:{Remarks(problems).reasons()}"
            )
        recorded = len({judgment.subject for judgment in store.merge(judgments)})
        subjects = {judgment.subject for judgment in judgments}
        return Imported(recorded, len(subjects) - recorded, store.count() - before, remarks)


def _fitted(
    lines: list[Labelled | Problem], store: Store, task: Task, losses: Losses
) -> list[Labelled | Problem]:
    """Another tool's lines, with the project's own ids, offsets and names."""
    sound = [line for line in lines if isinstance(line, Labelled)]
    with store.transaction():
        documents, judgments = store.documents(), store.judgments()
    matched = matching.with_stored_documents(sound, documents, losses)
    fitted = list(matching.with_known_order(matching.with_known_names(matched, task, judgments), judgments))
    return [*(line for line in lines if isinstance(line, Problem)), *fitted]


def _whole_files(
    relevant: Inputs, irrelevant: Inputs, fields: Fields, remarks: Remarks
) -> Iterator[Labelled | Problem]:
    said: dict[tuple[str, str], bool] = {}
    for inputs, yes in ((relevant, True), (irrelevant, False)):
        for record in inputs.records(fields, remarks):
            document = record.document
            if said.setdefault((document.id, document.text), yes) != yes:
                yield Problem(record.place, "is named as both relevant and irrelevant. Choose one.")
            else:
                yield Labelled(record.place, document.id, document, yes, named=record.named)


def _with_stored_id(store: Store, line: Labelled) -> Labelled | Problem:
    if line.document is None:
        return line
    [placed] = store.add([line.document])
    if line.named and placed.new and placed.id != placed.given:
        return Problem(
            line.place,
            f"the id {line.id!r} already belongs to a different text. "
            "Leave the text out to label the stored one, or give this one a new id.",
        )
    return replace(line, id=placed.id)


def _fault(store: Store, line: Labelled | Answered) -> Problem | None:
    id = line.id if isinstance(line, Labelled) else getattr(line.question, "document", None)
    if id is None:
        return None
    document = store.find(id)
    if document is None:
        return Problem(line.place, f"no document has the id {id!r}. Add it first, or give its text.")
    if (end := max(_ends(line), default=0)) > len(document.text):
        return Problem(
            line.place,
            f"the offset {end} is past the end of {id!r}, which has {len(document.text)} characters. "
            "Count code points, not bytes.",
        )
    return None


def _ends(line: Labelled | Answered) -> Iterator[int]:
    if isinstance(line, Labelled):
        yield from (span.end for span in line.spans or ())
        yield from (end for cluster in line.clusters or () for _, end in cluster)
    elif isinstance(line.question, TemplateQuestion):
        yield from (fill.end or 0 for fill in line.question.fills)
    elif isinstance(line.question, CoreferenceQuestion):
        yield from (end for _, end in line.question.mentions)
    elif isinstance(line.question, SpanQuestion):
        yield line.question.end


def _judgments(line: Labelled | Answered) -> Iterator[Judgment]:
    signature = {name: value for name, value in (("who", line.who), ("when", line.when)) if value}
    if isinstance(line, Answered):
        yield Judgment(line.question, line.answer, **signature)
        return
    said: dict[Question | Layer, Answer | tuple[object, ...] | None] = {
        DocumentQuestion(line.id): None if line.relevant is None else Answer(line.relevant),
        Layer("spans", line.id): line.spans,
        Layer("templates", line.id): line.templates,
        Layer("clusters", line.id): line.clusters,
    }
    yield from (Judgment(subject, value, **signature) for subject, value in said.items() if value is not None)
