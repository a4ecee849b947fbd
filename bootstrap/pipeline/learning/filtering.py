"""Fit the filter to the user's labels, and to whatever signals the other stages give."""

from collections.abc import Sequence
from dataclasses import dataclass

from bootstrap import relevance
from bootstrap.arrays import Floats
from bootstrap.document import Document
from bootstrap.judgments import Judgments
from bootstrap.language.reading import Reader, unread
from bootstrap.pipeline.labels import by_row, labels_of, overruled
from bootstrap.task.spec import Task


def only_filters(task: Task, judgments: Judgments) -> bool:
    return not (task.events or task.seeds or judgments.spans or judgments.classes)


@dataclass(frozen=True)
class Filtered:
    signals: Floats
    fitted: relevance.Fitted
    relevance: Floats  # the filter's opinion, or the label where there is one


class Filtering:
    def __init__(
        self, documents: Sequence[Document], judgments: Judgments, reader: Reader, method: str
    ) -> None:
        self.labels, self._stated = labels_of(documents, judgments), by_row(documents, judgments.labels)
        self._method, self._watcher = method, reader.watcher
        texts = [document.titled for document in documents]
        needed = self.labels or reader.task.events or only_filters(reader.task, judgments)
        passages = reader.passages(texts) if needed else unread(texts)
        self._watcher.begin("Comparing documents")
        self.collection = relevance.Collection.of(texts, passages)

    def fit(self, signals: Floats) -> Filtered:
        self._watcher.begin("Finding the relevant documents")
        fitted = relevance.fit(self.collection, self.labels, signals, self._method)
        return Filtered(signals, fitted, overruled(fitted.relevance, self.labels))

    def unprompted(self, filtered: Filtered) -> Floats:
        """Each document's relevance, without the labels that answers about templates imply."""
        if self._stated == self.labels:
            return filtered.relevance
        fitted = relevance.fit(self.collection, self._stated, filtered.signals, self._method)
        return overruled(fitted.relevance, self._stated)
