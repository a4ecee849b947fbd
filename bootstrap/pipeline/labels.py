"""What the user has said of the relevance of documents, by their rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.document import Document
from bootstrap.judgments import Judgments, TemplateQuestion


def labels_of(documents: Sequence[Document], judgments: Judgments) -> dict[int, bool]:
    """A document in which the user has confirmed an event is relevant, unless they have said otherwise."""
    implied = {
        q.document: True for q, a in judgments.answers.items() if isinstance(q, TemplateQuestion) and a.yes
    }
    known = (
        {id: bool(templates) for id, templates in judgments.templates.items()} | implied | judgments.labels
    )
    return by_row(documents, known)


def by_row(documents: Sequence[Document], known: Mapping[str, bool]) -> dict[int, bool]:
    return {number: known[document.id] for number, document in enumerate(documents) if document.id in known}


def overruled(relevance: Floats, labels: Mapping[int, bool]) -> Floats:
    relevance = np.array(relevance, float)
    relevance[list(labels)] = list(labels.values())
    return relevance
