"""Apply a model to documents, a batch at a time. A document's result does not depend on its batch."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress, groupby
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from bootstrap.arrays import Floats
from bootstrap.batching import batches
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Judgments
from bootstrap.language.index import Index
from bootstrap.language.models import find_parser
from bootstrap.language.reading import Reader, unread
from bootstrap.language.tokens import Tokens
from bootstrap.language.workers import ALONE, CORES, Workers
from bootstrap.pipeline.events import SIGNALS
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.labels import labels_of, overruled
from bootstrap.pipeline.model import Model
from bootstrap.pipeline.outcome import Outcome
from bootstrap.progress import SILENT, Watcher
from bootstrap.results import Result

SMALLEST, LARGEST = 40_000, 300_000  # characters in a batch

Job = tuple[list[Document], Judgments]


def extract(
    model: bytes,
    documents: Iterable[Document],
    *,
    judgments: Judgments | None = None,
    home: Path = Path(),
    cache: Path | None = None,
    only: str | None = None,
    watcher: Watcher = SILENT,
    workers: Workers = CORES,
) -> Iterator[Result]:
    """`judgments` are given for a project's own documents, whose templates then get incident ids too."""
    loaded = usable_model(model, home, watcher)
    watcher.begin("Extracting", len(documents) if isinstance(documents, Sized) else None, "documents")
    reader = Reader(loaded.task, cache, watcher, workers)
    if judgments is None:
        return spread(model, documents, reader, Judgments(), only, gated=only == "templates")
    return iter(loaded.with_incidents(list(spread(model, documents, reader, judgments, only))))


def usable_model(model: bytes, home: Path, watcher: Watcher = SILENT) -> Model:
    loaded = _loaded(model, home)
    if loaded.parser != find_parser(loaded.task, watcher).version:
        raise BootstrapError(
            f"The model was learned with other language models ({loaded.parser}). Run `bootstrap learn` to "
            "rebuild it: your documents and answers are kept."
        )
    return loaded


def spread(
    model: bytes,
    documents: Iterable[Document],
    reader: Reader,
    judgments: Judgments,
    only: str | None,
    gated: bool = False,
) -> Iterator[Result]:
    """Share the batches among the reader's workers. A very long document's sections are shared instead."""
    workers, home = reader.workers, reader.task.home
    for long, some in groupby(documents, lambda document: len(document.text) > LARGEST):
        jobs = ((batch, judgments.about([one.id for one in batch])) for batch in in_batches(some))
        if long:
            done = ALONE.map(partial(_work, home, reader.folder, workers, only, gated), jobs, model)
        else:
            cache = reader.folder if workers.see_our_files else None
            done = workers.map(partial(_work, home, cache, ALONE, only, gated), jobs, model)
        for found in done:
            reader.watcher.advance(len(found))
            yield from found


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    return batches(documents, lambda document: len(document.text) + 1, SMALLEST, LARGEST)


def results(
    model: Model, documents: Sequence[Document], reader: Reader, judgments: Judgments, only: str | None
) -> list[Result]:
    return _outcome(model, documents, reader, judgments, only).results(model, judgments)


def _work(
    home: Path, cache: Path | None, workers: Workers, only: str | None, gated: bool, stored: bytes, job: Job
) -> list[Result]:
    model, (documents, judgments) = usable_model(stored, home), job
    admitted = np.ones(len(documents), bool)
    if gated and model.gate:
        admitted = model.gate.admits(model.filter.vocabulary, [document.titled for document in documents])
    reader, read = Reader(model.task, cache, workers=workers), list(compress(documents, admitted))
    found = iter(results(model, read, reader, judgments, only) if read else ())
    return [
        next(found) if ok else Result(one, False, 0.0) for one, ok in zip(documents, admitted, strict=True)
    ]


@lru_cache(maxsize=1)
def _loaded(stored: bytes, home: Path) -> Model:
    model = Model.load(stored)
    return replace(model, task=replace(model.task, home=home))


@threadpool_limits.wrap(limits=1)
def _outcome(
    model: Model, documents: Sequence[Document], reader: Reader, judgments: Judgments, only: str | None
) -> Outcome:
    texts = [document.titled for document in documents]
    labels = labels_of(documents, judgments)

    def relevance(signals: Floats) -> Floats:
        passages = reader.passages(texts) if model.filter.scorer else unread(texts)
        return overruled(model.filter.relevance(texts, passages, signals), labels)

    no_signals = np.zeros((len(texts), 0))
    if only == "relevance" and not model.events:
        return Outcome(documents, relevance(no_signals))
    tokens = Tokens(documents, reader.parse([document.text for document in documents]))
    if not tokens.size:
        return Outcome(documents, relevance(np.zeros((len(texts), SIGNALS)) if model.events else no_signals))
    judged = Judged(tokens, judgments)
    index = Index.apply(tokens, model.grammar, judged.marked())
    classified, ruled = model.classify(index)
    signalled = model.events.apply(index, model.clauses(index, classified)) if model.events else None
    relevant = relevance(signalled.signals if signalled else no_signals)
    if only == "relevance":
        return Outcome(documents, relevant)
    chains = model.resolver.resolve(tokens, judged.links())
    outcome = Outcome(documents, relevant, index, classified, signalled, chains, ruled=ruled)
    return (
        replace(outcome, offered=model.slots.offer(outcome.scene(model, judged))) if model.slots else outcome
    )
