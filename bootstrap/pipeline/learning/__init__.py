"""Learn from a corpus, or from a sample of a large one, and give every document its result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bootstrap.document import Document
from bootstrap.findings import Findings
from bootstrap.judgments import Judgments
from bootstrap.language.reading import Reader
from bootstrap.language.workers import CORES, Workers, give_back_memory
from bootstrap.pipeline import extraction
from bootstrap.pipeline.gate import Gate
from bootstrap.pipeline.learning.filtering import only_filters
from bootstrap.pipeline.learning.provenance import findings_of
from bootstrap.pipeline.learning.provenance.remainder import with_remainder
from bootstrap.pipeline.learning.run import Run
from bootstrap.pipeline.learning.stages import run_stages
from bootstrap.pipeline.model import Model
from bootstrap.pipeline.outcome import Outcome
from bootstrap.progress import SILENT, Watcher
from bootstrap.results import Result
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Learned:
    model: bytes
    findings: Findings
    results: list[Result]  # a task that is only a filter gets only relevance here


def learn(
    documents: Sequence[Document],
    task: Task,
    judgments: Judgments,
    methods: Mapping[str, str],
    cache: Path | None,
    watcher: Watcher = SILENT,
    workers: Workers = CORES,
) -> Learned:
    run = run_stages(documents, task, judgments, methods, cache, watcher, workers)
    watcher.begin("Filling templates" if run.model.slots else "Gathering results")
    model, found = _results(run)
    findings, judgments, unsampled = findings_of(run, list(found.values())), run.judgments, run.unsampled
    del run  # its arrays are most of the memory, which the workers now need
    if unsampled:
        give_back_memory()

    stored = model.dump()
    if rest := [document for document in documents if document.id not in found]:
        watcher.begin("Extracting from the other documents", len(rest), "documents")
        only = "relevance" if only_filters(task, judgments) else None
        reader = Reader(task, cache, watcher, workers)
        found |= {one.document.id: one for one in extraction.spread(stored, rest, reader, judgments, only)}
    if unsampled:
        findings = with_remainder(findings, [found[id] for id in unsampled], methods["lexicon"])
    results = model.with_incidents([found[document.id] for document in documents])
    for loop in findings.loops:
        for added in loop.rounds:
            watcher.round(added)
    words = sum(len(document.text.split()) for document in documents)
    return Learned(stored, replace(findings, documents=len(documents), words=words), results)


def _results(run: Run) -> tuple[Model, dict[str, Result]]:
    """The results of the documents that were learned from, by id, and the model with the gate that they teach."""
    model, outcome = run.model, run.outcome
    if len(outcome.documents) < len(run.documents):  # a task that is only a filter parses just a few
        outcome = Outcome(run.documents, run.filtered.relevance)
    results = outcome.results(model, run.judgments)
    if outcome.signalled and not model.rules:  # a rule may match where nothing in the corpus did
        tokens, hits = run.index.tokens, outcome.signalled.hits.token
        triggers = sorted({*tokens.lower.take(hits), *tokens.lemma.take(hits)})
        texts = [result.document.titled for result in results if result.templates]
        model = replace(model, gate=Gate.fit(model.filter.vocabulary, triggers, texts))
    return model, {result.document.id: result for result in results}
