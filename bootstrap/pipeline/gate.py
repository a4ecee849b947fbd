"""Tell from a document's words alone that it will have no template, so that it need not be parsed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Bools, Floats
from bootstrap.evidence import Hits
from bootstrap.language.tokens import Tokens
from bootstrap.pipeline.retrieval import word_starts
from bootstrap.relevance.filter import Filter, Weights
from bootstrap.results import Result

FEWEST = 30  # documents with templates, from which their limits can be told
LOST = 0.005  # the share of those that each test may turn away
MARGIN = 0.1  # below that, as a share of the way from there to the usual document
LONGEST = 20_000  # characters. In more, the words of one report are drowned by the rest


@dataclass(frozen=True)
class Gate:
    """A document must pass three tests that nearly all those with templates passed."""

    triggers: tuple[str, ...]  # empty where many templates had none
    centre: Floats  # by word: of the documents that had templates
    least: Floats  # their likeness to that centre, and their words' score in the filter

    @classmethod
    def fit(cls, filter: Filter, tokens: Tokens, hits: Hits, results: Sequence[Result]) -> "Gate | None":
        texts = [result.document.titled for result in results if result.templates]
        if len(texts) < FEWEST:
            return None
        triggers = tuple(sorted({*tokens.lower.take(hits.token), *tokens.lemma.take(hits.token)}))
        without = np.mean([not found for found in map(word_starts(triggers).search, texts)])
        words = _words(filter, texts)
        centre = words.sum(axis=0) / len(texts)
        scores = _scores(filter, centre, words)
        scores[:, 0] -= 1 / len(texts)  # each one's likeness to itself, which a new document lacks
        low, usual = np.quantile(scores, [LOST, 0.5], axis=0)
        return cls(triggers if without <= LOST else (), centre, low - MARGIN * (usual - low))

    def admits(self, filter: Filter, texts: Sequence[str]) -> Bools:
        signal = word_starts(self.triggers)
        admitted = np.array([not self.triggers or bool(signal.search(text)) for text in texts], bool)
        rows = [row for row in np.flatnonzero(admitted).tolist() if len(texts[row]) < LONGEST]
        words = _words(filter, [texts[row] for row in rows])
        admitted[rows] = (_scores(filter, self.centre, words) >= self.least).all(axis=1)
        return admitted


def _words(filter: Filter, texts: Sequence[str]) -> csr_array:
    vocabulary = filter.vocabulary
    return vocabulary.tfidf(vocabulary.read(texts).counts(len(vocabulary.words)))


def _scores(filter: Filter, centre: Floats, words: csr_array) -> Floats:
    weights = filter.scorer.words if isinstance(filter.scorer, Weights) else np.zeros(len(centre))
    return np.column_stack([words @ centre, words @ weights])
