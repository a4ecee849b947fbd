"""Learn more triggers: verbs and nouns that are used like an event's own, and in its documents."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats, best_first, unit
from bootstrap.evidence import Hits
from bootstrap.language.columns import average, incidence
from bootstrap.language.index import Index

LEAST_DOCUMENTS = 3
LEAST_COSINE = 0.55  # to the nearest given trigger
LEAST_PRECISION = 0.5  # the mean relevance to the event of the documents that use the word
DOUBT = 1.0  # documents of no relevance that are added to each word's own
MOST_LEARNED = 8  # for one event


@dataclass(frozen=True)
class Synonym:
    event: int
    lemma: str
    precision: float


def synonyms(index: Index, hits: Hits, relevance: Floats, things: Floats) -> list[Synonym]:
    """`relevance` is document by event. `things` marks the tokens that are of a class, and so are no events."""
    tokens = index.tokens
    at = np.flatnonzero(tokens.pos.isin("VERB", "NOUN") & ~tokens.stop_word & tokens.word.where(str.isalpha))
    lemmas, lemma = np.unique(tokens.lemma.ids[at], return_inverse=True)
    if not len(lemmas) or not len(hits.token):
        return []
    mean = average(lemma, len(lemmas))
    documents = incidence(lemma, tokens.document[at], (len(lemmas), len(relevance))).sign()
    count = documents.sum(axis=1)
    precision = documents @ relevance / (count[:, None] + DOUBT)

    _, first, trigger = np.unique(hits.trigger, return_index=True, return_inverse=True)
    given = unit(average(trigger, len(first)) @ index.vectors[hits.token])
    cosines = unit(incidence(lemma, at, (len(lemmas), tokens.size)) @ index.vectors) @ given.T
    event, cosine = hits.event[first][cosines.argmax(axis=1)], cosines.max(axis=1)
    precision = precision[np.arange(len(lemmas)), event]
    new = (mean @ np.isin(at, hits.token).astype(float) < 0.3) & (mean @ things[at] < 0.3)
    fit = new & (count >= LEAST_DOCUMENTS) & (cosine > LEAST_COSINE) & (precision > LEAST_PRECISION)
    return [
        Synonym(number, tokens.lemma.names[lemmas[one]], float(precision[one]))
        for number in range(relevance.shape[1])
        for own in [np.flatnonzero(fit & (event == number))]
        for one in own[best_first((cosine * precision)[own])[:MOST_LEARNED]]
    ]
