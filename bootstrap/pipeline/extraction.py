"""Apply a model to documents, a batch at a time. A document's result does not depend on its batch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from bootstrap.arrays import Floats
from bootstrap.discourse.incidents import with_incidents
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Judgments
from bootstrap.language.index import Index
from bootstrap.language.models import find_parser
from bootstrap.language.reading import Reader
from bootstrap.language.tokens import Tokens
from bootstrap.pipeline import events, slots
from bootstrap.pipeline.analysis import Analysis, labels_of, overruled
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.model import Model
from bootstrap.progress import SILENT, Watcher
from bootstrap.results import Result

BATCH = 1_500_000  # characters


def extract(
    model: bytes,
    documents: Iterable[Document],
    *,
    judgments: Judgments | None = None,
    home: Path = Path(),
    cache: Path | None = None,
    only: str | None = None,
    watcher: Watcher = SILENT,
) -> Iterator[Result]:
    """`judgments` are given for a project's own documents, whose templates then get incident ids too."""
    loaded = usable_model(model, home, watcher)
    found = results(loaded, documents, Reader(loaded.task, cache, watcher), judgments or Judgments(), only)
    kinship = loaded.slots.merger.kinship if loaded.slots else None
    return found if judgments is None else iter(with_incidents(list(found), loaded.task.events, kinship))


def usable_model(model: bytes, home: Path, watcher: Watcher) -> Model:
    loaded = Model.load(model)
    loaded = replace(loaded, task=replace(loaded.task, home=home))
    if loaded.parser != find_parser(loaded.task, watcher).version:
        raise BootstrapError(
            f"The model was learned with other language models ({loaded.parser}). Run `bootstrap learn` to "
            "rebuild it: your documents and answers are kept."
        )
    return loaded


def results(
    model: Model, documents: Iterable[Document], reader: Reader, judgments: Judgments, only: str | None
) -> Iterator[Result]:
    for batch in batches(documents):
        yield from _analyse(model, batch, reader, judgments, only).results(model, judgments)


@threadpool_limits.wrap(limits=1)
def _analyse(
    model: Model, documents: Sequence[Document], reader: Reader, judgments: Judgments, only: str | None
) -> Analysis:
    texts = [document.titled for document in documents]
    labels = labels_of(documents, judgments)

    def relevance(signals: Floats) -> Floats:
        return overruled(model.filter.relevance(texts, reader.passages(texts), signals), labels)

    no_signals = np.zeros((len(texts), 0))
    if only == "relevance" and not model.events:
        return Analysis(documents, relevance(no_signals))
    tokens = Tokens(documents, reader.parse([document.text for document in documents]))
    if not tokens.size:
        return Analysis(
            documents, relevance(np.zeros((len(texts), events.SIGNALS)) if model.events else no_signals)
        )
    judged = Judged(tokens, judgments)
    index = Index.apply(tokens, model.grammar, judged.marked())
    names = model.classes.names if model.classes else ()
    classified = model.classes.apply(index) if model.classes else None
    signalled = ruled = None
    if model.rules:
        ruled = model.rules.apply(index, model.task, names, classified)
        classified = ruled.classified
    if model.events:
        clauses = events.clauses_of(index, names, classified, model.events.method)
        signalled = model.events.apply(index, clauses)
    relevant = relevance(signalled.signals if signalled else no_signals)
    if only == "relevance":
        return Analysis(documents, relevant)
    chains = model.resolver.resolve(tokens, judged.links())
    offered = None
    if model.slots and signalled:
        offered = slots.offer(
            index,
            model.task,
            names,
            ruled.for_slots if ruled else classified,
            signalled.hits,
            chains,
            relevant,
            judged,
            model.slots,
            model.slots.verdicts,
        )
    return Analysis(documents, relevant, index, classified, signalled, chains, offered, ruled)


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
