"""How likely each candidate is to be a term or a name: a logistic model over a few cues."""

import numpy as np
from scipy.special import expit

from bootstrap.arrays import Bools, Floats, group_max
from bootstrap.discovery.candidates import Candidates
from bootstrap.language.kinds import Kind
from bootstrap.task.spec import BUILT_IN_CLASSES

# Log odds for each cue. `python -m benchmarks.term_weights` fits them.
WEIGHTS = {
    "frequency": 0.62,
    "stem frequency": -0.09,
    "contrast": -0.3,
    "topic": 0.65,
    "least topic": 1.22,
    "one word": 1.96,
    "one common word": -0.68,
    "wholeness": 0.52,
    "name": 2.44,
    "abbreviation": 2.58,
    "joined": -1.04,
    "symbol": -1.01,
}
BIAS = -1.07
USUAL_SIZE = 55_000  # tokens in the corpora that the weights were fitted on
SPECIAL, ORDINARY = 1.0, 0.7  # contrasts: above the first a word is the domain's, and below the second not
LEAST_WHOLENESS = -4.0
NAMES = [BUILT_IN_CLASSES.index(name) for name in ("@person", "@organization", "@place")]
JOINS = (Kind.NUMBER, Kind.POSSESSIVE, Kind.CONJUNCTION, Kind.PREPOSITION)


def termhood(candidates: Candidates) -> Floats:
    return expit(BIAS + sum(WEIGHTS[name] * cue for name, cue in cues(candidates).items()))


def salience(candidates: Candidates) -> Floats:
    """From 0 to 1. A large corpus has thousands of sure terms, and those that it seldom uses matter less."""
    return candidates.frequency / (candidates.frequency + _scale(candidates) ** 2 - 1)


def cues(candidates: Candidates) -> dict[str, Floats]:
    index, rows, stem = candidates.index, candidates.rows, candidates.stem.ids
    single, topic = candidates.mean(candidates.length == 1), _topicality(candidates)
    symbol = index.tokens.word.where(lambda word: len(word) < 3 or not word.replace("-", "").isalpha())
    scale = _scale(candidates)
    return {
        "frequency": np.log(candidates.frequency / scale),
        "stem frequency": candidates.word_mean(np.log(np.bincount(stem)[stem] / scale)),
        "contrast": candidates.word_mean(candidates.contrast),
        "topic": candidates.word_mean(topic),
        "least topic": candidates.word_least(topic),
        "one word": single,
        "one common word": single * candidates.word_mean(candidates.general),
        "wholeness": group_max(candidates.phrase, index.wholeness[rows], len(candidates), LEAST_WHOLENESS),
        "name": candidates.mean(np.isin(index.built_in[rows], NAMES)),
        "abbreviation": np.sign(candidates.mean(_abbreviated(candidates))),
        "joined": candidates.holding(np.isin(index.kinds, JOINS)),
        "symbol": candidates.holding(symbol & candidates.content),
    }


def _scale(candidates: Candidates) -> float:
    """A count means less in a larger corpus, though not in proportion: there, rarer terms can be told."""
    return max(candidates.index.tokens.size / USUAL_SIZE, 1) ** 0.5


def _topicality(candidates: Candidates) -> Floats:
    """How far each token's vector lies from ordinary words towards the domain's, in standard deviations."""
    tokens, vectors, content = candidates.index.tokens, candidates.index.vectors, candidates.content
    telling = content & ~tokens.proper & tokens.word.where(lambda word: len(word) > 3)
    special = telling * np.maximum(candidates.contrast - SPECIAL, 0)
    ordinary = content & (candidates.contrast < ORDINARY)
    weights = special / max(special.sum(), 1e-9) - ordinary / max(ordinary.sum(), 1)
    along = vectors @ (weights.astype(np.float32) @ vectors)
    return (along - along[content].mean()) / max(along[content].std(), 1e-9)


def _abbreviated(candidates: Candidates) -> Bools:
    """Whether each mention is an abbreviation that its document defines, or what one stands for."""
    meaning = candidates.index.long_form
    defined = meaning != np.arange(len(meaning))
    defined[meaning[defined]] = True
    return defined[candidates.rows]
