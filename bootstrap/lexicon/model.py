"""The lexicons as they are stored and applied: a table of known phrases, and a classifier for new ones."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Array, Bools, Codes, Floats, Ints, in_chunks, locate, number
from bootstrap.evidence import Typing
from bootstrap.language.columns import average, incidence
from bootstrap.language.index import Index
from bootstrap.language.kinds import Kind
from bootstrap.language.profiles import Profiles, direction
from bootstrap.lexicon.pool import blocks_of
from bootstrap.lexicon.selftraining import Classifier

FRAGMENT_WEIGHT = 0.2  # of a mention inside a longer phrase, in its phrase's profile
OWN_DOCUMENT = 0.5  # the weight of a mention in the document at hand, against one that was learned from


@dataclass(frozen=True)
class Lexicon:
    profiles: Profiles
    classifier: Classifier
    patterns: Codes  # the columns that the classifier knows
    of_names: Bools
    keys: Codes  # the known phrases; the arrays below have a row for each
    scores: Floats  # see `judge`
    member: Bools
    given: Ints
    counts: Ints  # see `tally`

    def apply(self, index: Index, fitness: Floats, profiles: Floats) -> Typing:
        """A phrase is judged by its mentions in its own document, and in the corpus that was learned from."""
        mentions = index.mentions
        whole = whole_mentions(index, fitness, self.of_names)
        known = locate(mentions.keys, self.keys)[mentions.phrase]

        def stored(table: Array) -> Array:
            return np.concatenate([table, np.zeros((1, *table.shape[1:]), table.dtype)])[known]

        stands = _stands(index, self.patterns)
        group = number(mentions.document * len(mentions.keys) + mentions.phrase)
        mean = average(group, group.max(initial=-1) + 1, np.where(whole, 1, FRAGMENT_WEIGHT))
        fresh = judge(self.classifier, mean, profiles, mean.sign() @ stands)[group]
        here, counts = tally(index, whole, group)[group], stored(self.counts)
        trust = (counts[:, 0] / (counts[:, 0] + OWN_DOCUMENT * here[:, 0])).astype(np.float32)[:, None, None]
        odds, likeness, closeness = np.moveaxis(trust * stored(self.scores) + (1 - trust) * fresh, 1, 0)
        frequency, standalone, named, definite = np.maximum(counts, here).T.astype(np.float32)
        return Typing(
            odds=odds,
            local_odds=in_chunks(
                lambda rows: self.classifier(blocks_of(direction(profiles[rows]), stands[rows])),
                len(mentions),
            ),
            likeness=likeness,
            closeness=closeness,
            member=stored(self.member),
            given=stored(self.given),
            kinship=self.classifier.likeness.centres @ self.classifier.likeness.centres.T,
            of_names=self.of_names,
            frequency=frequency,
            standalone=standalone,
            definite_share=definite / (standalone + 2),
            named_share=named / frequency,
        )


def judge(classifier: Classifier, mean: csr_array, profiles: Floats, counts: csr_array) -> Floats:
    """Group by (log odds, likeness, closeness) by class, for the groups of mentions that `mean` averages."""

    def judged(rows: slice) -> Floats:
        blocks = blocks_of(direction(mean[rows] @ profiles), counts[rows])
        scores = classifier(blocks), classifier.likeness(blocks), classifier.likeness.closeness(blocks)
        return np.stack(scores, axis=1, dtype=np.float32)

    return in_chunks(judged, mean.shape[0])


def tally(index: Index, whole: Bools, group: Ints) -> Ints:
    """Each group's mentions, and how many of them stand alone, are names, and follow an article."""
    definite = (index.kinds[index.mentions.start - 1] == Kind.ARTICLE) & index.whole
    counts = [np.bincount(group, flags) for flags in (None, whole, index.named, definite)]
    return np.column_stack(counts).astype(np.int32)


def whole_mentions(index: Index, fitness: Floats, of_names: Bools) -> Bools:
    """Mentions that stand alone, or whose edges are the best for some class."""
    return np.asarray(index.whole | ((fitness > -0.01) & (index.named[:, None] | ~of_names)).any(axis=1))


def _stands(index: Index, patterns: Codes) -> csr_array:
    """Mention by these patterns."""
    order = np.argsort(patterns)
    found = locate(index.contexts.codes, patterns[order])
    known = np.flatnonzero(found >= 0)
    matrix = index.contexts.matrix @ incidence(known, order[found[known]], (len(found), len(patterns)))
    return matrix[index.mentions.head]
