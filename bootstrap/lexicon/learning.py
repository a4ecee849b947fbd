"""Gather a corpus's phrases into a pool, grow the lexicons on it, and keep what applies to other text."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Array, Bools, Codes, Floats, Ints, locate
from bootstrap.evidence import ANSWER, SEED, Given
from bootstrap.language.columns import average, incidence
from bootstrap.language.index import Index
from bootstrap.language.profiles import Profiles, direction
from bootstrap.lexicon import classic, selftraining
from bootstrap.lexicon.model import FRAGMENT_WEIGHT, Lexicon, judge, tally, whole_mentions
from bootstrap.lexicon.pool import Growth, Pool
from bootstrap.methods import AUTO

NAME_CLASS = 0.7  # the share of a class's seeds that are names, if it is a class of names
NAME_SHARE = 0.25  # the share of a phrase's mentions that are written as names, if it can be one
STANDALONE_SHARE, STANDALONE_COUNT = 0.1, 3  # a phrase that stands alone either so often joins the pool
COMMON_WEIGHT = 0.05  # of a mention in lower case, where every class is one of names
LISTED_ODDS = 3.0  # at least, for an entry of a named method's lexicon


@dataclass(frozen=True)
class Grown:
    """A loop's result, with the phrases of the index that its rows stand for."""

    phrases: Ints
    pool: Pool
    growth: Growth


def learn(
    index: Index, model: Profiles, profiles: Floats, fitness: Floats, given: Given, method: str
) -> tuple[Lexicon, Grown]:
    """`profiles` has a row for each mention, and `fitness` says how well its edges suit each class."""
    mentions, size = index.mentions, len(index.mentions.keys)
    keys, verdicts = _verdicts(mentions.keys, given)
    present = locate(mentions.keys, keys)
    said = verdicts[present]
    can_be_name = np.bincount(mentions.phrase, index.named, size) > NAME_SHARE * mentions.frequency
    examples = np.where((said == SEED).any(axis=0), said == SEED, said > 0)
    of_names = can_be_name @ examples.astype(int) >= NAME_CLASS * np.maximum(examples.sum(axis=0), 1)

    whole = whole_mentions(index, fitness, of_names)
    counts = tally(index, whole, mentions.phrase)
    standalone, known = counts[:, 1], np.asarray((said > 0).any(axis=1))
    often = (standalone >= STANDALONE_COUNT) | (standalone >= STANDALONE_SHARE * mentions.frequency)
    phrases = np.flatnonzero(often | known)
    weight = np.where(whole, 1, FRAGMENT_WEIGHT) * np.where(
        index.named | (not of_names.all()), 1, COMMON_WEIGHT
    )
    mean = average(mentions.phrase, size, weight)
    heard = whole | (index.named & (index.cuts_name == 0)) | known[mentions.phrase]
    heads = incidence(mentions.phrase[heard], mentions.head[heard], (size, index.tokens.size))
    extracted = heads @ index.contexts.matrix
    # A phrase that is given for two classes would pull them together, and teaches neither.
    shared = (said[phrases] > 0) & ((said[phrases] > 0).sum(axis=1, keepdims=True) > 1)
    taught = said[phrases] * ~(shared & ((said[phrases] > 0) & ~shared).any(axis=0))
    unmarked = np.column_stack([np.isin(mentions.keys, some) for some in given.unmarked]) & (said == 0)
    pool = Pool(
        direction(mean[phrases] @ profiles),
        extracted[phrases],
        standalone[phrases],
        ((can_be_name[:, None] | ~of_names) & (said >= 0) & ~unmarked & (said > 0).any(axis=0))[phrases],
        [np.flatnonzero(column == SEED) for column in taught.T],
        [np.flatnonzero(column == ANSWER) for column in taught.T],
        (np.count_nonzero(taught, axis=1) > 0) | unmarked[phrases].any(axis=1),
        given.verdicts,
        (said == SEED).any(axis=1)[phrases] & ~np.isin(mentions.keys[phrases], np.concatenate(given.seeds)),
    )

    growth = selftraining.grow(pool) if method == AUTO else classic.grow(pool, classic.STEPS[method])
    classifier = selftraining.classifier_of(pool, growth)
    member = np.zeros(said.shape, bool)
    member[phrases] = growth.members
    scores = judge(classifier, mean, profiles, extracted)
    if method != AUTO:
        scores[:, 0] = np.where(member, np.maximum(scores[:, 0], LISTED_ODDS), scores[:, 0])

    keep: Bools = np.count_nonzero(verdicts, axis=1) > 0
    keep[present] |= (mentions.frequency > 1) | member.any(axis=1)

    def table(values: Array) -> Array:
        rows = np.zeros((len(keys), *values.shape[1:]), values.dtype)
        rows[present] = values
        return rows[keep]

    rows = keys[keep], table(scores), table(member) | (verdicts[keep] > 0), verdicts[keep], table(counts)
    return Lexicon(model, classifier, index.contexts.codes, of_names, *rows), Grown(phrases, pool, growth)


def _verdicts(corpus: Codes, given: Given) -> tuple[Codes, Ints]:
    """The corpus's phrases and the user's, which other documents may have, and what the user said of each."""
    lists = [(given.accepted, ANSWER), (given.marked, SEED), (given.seeds, SEED)]
    lists += [(given.refused, -ANSWER), (given.excluded, -SEED)]
    keys = np.unique(np.concatenate([corpus, *(some for by_class, _ in lists for some in by_class)]))
    verdicts = np.zeros((len(keys), len(given.seeds)), np.int8)
    for by_class, value in lists:
        for column, some in enumerate(by_class):
            verdicts[locate(some, keys), column] = value
    return keys, verdicts
