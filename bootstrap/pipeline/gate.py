"""Tell from a document's words alone that it will have no template, so that it need not be parsed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Bools, Floats, Ints, group_max
from bootstrap.language.columns import average
from bootstrap.pipeline.retrieval import word_starts
from bootstrap.relevance.words import Vocabulary

FEWEST = 30  # documents with templates, from which their limits can be told
LOST = 0.005  # the share of those that may be turned away
MARGIN = 0.12  # below that, as a share of the way from there to the usual document
UNSURE = 20  # over the number of documents: more margin, since a few do not show how low others go
REACH = 400  # characters on either side of a trigger


@dataclass(frozen=True)
class Gate:
    """Somewhere around a trigger, a document must read like those that had templates."""

    triggers: tuple[str, ...]  # empty where many of those had none; then any place will do
    centre: Floats  # by content word
    least: float

    @classmethod
    def fit(cls, vocabulary: Vocabulary, triggers: Sequence[str], texts: Sequence[str]) -> "Gate | None":
        """`texts` are the documents that had templates."""
        if len(texts) < FEWEST:
            return None
        without = np.mean([not found for found in map(word_starts(triggers).search, texts)])
        needed = tuple(triggers) if without <= LOST else ()
        owner, words = _places(vocabulary, needed, texts)
        shares = average(owner, len(texts)) @ words * vocabulary.content / len(texts)
        centre = shares.sum(axis=0)
        # Each is judged without its own share of the centre, as a new document would be.
        likeness = words @ centre - (words * csr_array(shares)[owner]).sum(axis=1)
        low, usual = np.quantile(group_max(owner, likeness, len(texts))[np.unique(owner)], [LOST, 0.5])
        return cls(needed, centre, float(low - (MARGIN + UNSURE / len(texts)) * (usual - low)))

    def admits(self, vocabulary: Vocabulary, texts: Sequence[str]) -> Bools:
        owner, words = _places(vocabulary, self.triggers, texts)
        return np.asarray(group_max(owner, words @ self.centre, len(texts), -np.inf) >= self.least)


def _places(vocabulary: Vocabulary, triggers: Sequence[str], texts: Sequence[str]) -> tuple[Ints, csr_array]:
    """Each place's document, and its words' TF-IDF. Triggers that are close together share one."""
    signal, owner, stretches = word_starts(triggers), [], []
    for row, text in enumerate(texts):
        starts = (
            (found.start() for found in signal.finditer(text)) if triggers else range(0, len(text), REACH)
        )
        for at in {2 * start // REACH: start for start in starts}.values():
            owner.append(row)
            stretches.append(text[max(at - REACH, 0) : at + REACH])
    return np.array(owner, int), vocabulary.tfidf(vocabulary.read(stretches).counts(len(vocabulary.words)))
