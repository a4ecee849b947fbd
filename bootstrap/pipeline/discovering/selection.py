"""Choose the documents that discovery reads, and which of them are of interest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap import relevance
from bootstrap.arrays import Bools, Floats, Ints, top
from bootstrap.corpus.duplicates import originals
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Judgments
from bootstrap.language.reading import unread
from bootstrap.methods import AUTO
from bootstrap.pipeline.labels import labels_of, overruled
from bootstrap.pipeline.retrieval import Retriever

SAMPLE = 4_000_000  # characters. More text changes little, and memory grows with it
LONGEST_SHARE = 0.1  # of a sample, that one document may take if there are enough others


@dataclass(frozen=True)
class Selection:
    documents: Sequence[Document]
    relevant: Bools | None  # None unless a query or labels part the documents in two
    notes: tuple[str, ...]


def select(
    documents: Sequence[Document], judgments: Judgments, query: str | None, language: str
) -> Selection:
    documents, judgments = originals(documents, judgments)
    texts, labels, notes = [one.titled for one in documents], labels_of(documents, judgments), []
    if query is not None:
        retriever = Retriever(texts, [query], language)
        interest = retriever.scores(query)
        if not interest.any():
            raise BootstrapError(f"No document has a word of the query {query!r}. Try others, or no --query.")
        if absent := retriever.absent(query):
            notes.append(f"No document has these words of the query: {', '.join(absent)}.")
        interest[[row for row, yes in labels.items() if not yes]] = 0
    else:
        interest = _filtered(texts, labels) if any(labels.values()) else np.zeros(len(texts))

    rows = np.arange(len(documents))
    if sum(len(one.text) for one in documents) > SAMPLE:
        longest = int(SAMPLE * max(LONGEST_SHARE, 1 / len(documents)))
        documents = [replace(one, text=one.text[:longest]) for one in documents]
        rows = _sample(np.array([len(one.text) for one in documents]), interest)
        notes.append(f"The corpus is large, so a sample of about {SAMPLE:,} characters was read.")
    relevant = interest[rows] > 0
    parted = relevant.any() and not relevant.all()
    if query is not None and not parted:
        notes.append("The query sets no documents apart from the rest, so all of them count alike.")
    return Selection([documents[row] for row in rows], relevant if parted else None, tuple(notes))


def _filtered(texts: Sequence[str], labels: Mapping[int, bool]) -> Floats:
    """The filter's opinion where it is favourable. It goes by words alone, so no model reads the whole corpus."""
    collection = relevance.Collection.of(texts, unread(texts))
    chance = overruled(relevance.fit(collection, labels, np.zeros((len(texts), 0)), AUTO).relevance, labels)
    return chance * (chance >= 0.5)


def _sample(lengths: Ints, interest: Floats) -> Ints:
    """Up to half is the most interesting documents. The order of the rest, by their hashes, is as good as random."""
    best = top(interest)
    best = best[np.cumsum(lengths[best]) - lengths[best] < SAMPLE / 2]
    order = np.concatenate([best, np.flatnonzero(interest == 0)])
    return np.sort(order[np.cumsum(lengths[order]) <= SAMPLE])
