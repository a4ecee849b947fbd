"""C-value and NC-value (Frantzi, Ananiadou and Mima 2000), which rank terms of several words."""

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Floats, top
from bootstrap.discovery.candidates import Candidates
from bootstrap.language.columns import incidence
from bootstrap.language.kinds import NOUNS, Kind

LEAST_FREQUENCY = 2
TOP_TERMS = 200  # whose neighbours are the context words
OWN_WEIGHT, CONTEXT_WEIGHT = 0.8, 0.2
BARRED = (Kind.NUMBER, Kind.PREPOSITION, Kind.CONJUNCTION, Kind.POSSESSIVE, Kind.ARTICLE)


def c_value(candidates: Candidates) -> Floats:
    """log2(words) times (frequency - mean frequency of the longer candidates that contain it)."""
    frequency = candidates.frequency * _passes_filter(candidates)
    longer = _containers(candidates)
    nested = longer @ frequency / np.maximum(longer @ np.sign(frequency), 1)
    return np.log2(candidates.mean(candidates.length)) * np.maximum(frequency - nested, 0)


def nc_value(candidates: Candidates) -> Floats:
    """0.8 C-value + 0.2 of its context words' counts, each weighed by the share of top terms that it meets."""
    own, contexts = c_value(candidates), _context_words(candidates)
    best = top(own, TOP_TERMS)
    weight = contexts[best].sign().sum(axis=0) / max(len(best), 1)
    return (OWN_WEIGHT * own + CONTEXT_WEIGHT * (contexts @ weight)) * (own > 0)


def _passes_filter(candidates: Candidates) -> Floats:
    """Adjectives and nouns, perhaps joined by "of", that have a noun as their head."""
    index = candidates.index
    noun = candidates.mean(np.isin(index.kinds[index.mentions.head[candidates.rows]], NOUNS))
    plain = candidates.holding(np.isin(index.kinds, BARRED)) < 0.5
    return (noun > 0.5) & plain & (candidates.frequency >= LEAST_FREQUENCY)


def _containers(candidates: Candidates) -> csr_array:
    """Phrase by the longer phrases that contain it."""
    start, size = candidates.start, candidates.end - candidates.start
    inner, outer = [np.zeros(0, int)], [np.zeros(0, int)]
    for end in range(1, size.max() + 1):
        rows = np.flatnonzero(size >= max(end, 2))
        for offset in range(end):
            part = candidates.at(candidates.index.mentions.at(start[rows] + offset, start[rows] + end))
            found = (part >= 0) & (part != candidates.phrase[rows])
            inner.append(part[found])
            outer.append(candidates.phrase[rows[found]])
    return incidence(np.concatenate(inner), np.concatenate(outer), (len(candidates),) * 2).sign()


def _context_words(candidates: Candidates) -> csr_array:
    """Phrase by the nouns, adjectives and verbs that stand next to it."""
    tokens, start, end = candidates.index.tokens, candidates.start, candidates.end
    beside = np.concatenate([start - 1, end])
    found = np.flatnonzero(~tokens.opens_sentence[np.concatenate([start, end])])
    found = found[(candidates.content & tokens.pos.isin("NOUN", "PROPN", "ADJ", "VERB"))[beside[found]]]
    shape = len(candidates), len(tokens.lemma.names)
    return incidence(np.tile(candidates.phrase, 2)[found], tokens.lemma.ids[beside[found]], shape)
