"""A sequence tagger is a way to score states, between the one extractor and the one decoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bootstrap.arrays import Bools, Codes, Floats
from bootstrap.evidence import Marks
from bootstrap.language.columns import combine
from bootstrap.language.index import Index
from bootstrap.tagging.chain import chain_starts
from bootstrap.tagging.features import Extractor
from bootstrap.tagging.hmm import Hmm
from bootstrap.tagging.linear import LogLinear
from bootstrap.tagging.opinions import Opinions
from bootstrap.tagging.stack import Ensemble, mixed
from bootstrap.tagging.tagger import CUT
from bootstrap.tagging.tree import Tree

PIECE = 8192  # tokens that are described at once
VOUCHED = CUT + 0.01  # the least chance of a phrase of the user's: only a likelier span displaces it

Scorer = Hmm | LogLinear | Tree | Ensemble


@dataclass(frozen=True)
class Phrases:
    """Phrases of the user's, each with a class."""

    codes: Codes

    @classmethod
    def of(cls, *lists: Sequence[Codes]) -> "Phrases":
        """Each list has the phrases' keys for each class."""
        coded = [combine("of", keys, np.full(len(keys), k)) for one in lists for k, keys in enumerate(one)]
        return cls(np.unique(np.concatenate(coded)))

    def hold(self, index: Index, spans: Marks) -> Bools:
        return np.isin(combine("of", index.spelling.keys(spans.start, spans.end), spans.label), self.codes)


@dataclass(frozen=True)
class SequenceTagger:
    scorer: Scorer
    stacked: bool  # it reads the bootstrapped tagger's opinions
    taught: Floats  # by class: how far mark-up decides; the bootstrapped tagger has the rest
    vouched: Phrases
    refused: Phrases

    def spans(self, index: Index, opinions: Opinions | None, bootstrapped: Marks) -> Marks:
        """Every span that has some chance. They overlap."""
        spans = self._decoded(index, opinions)
        if isinstance(self.scorer, Ensemble):
            spans = mixed(index, spans, bootstrapped, 1 - self.taught)
        kept = bootstrapped[self.vouched.hold(index, bootstrapped)]
        kept = replace(kept, confidence=np.full(len(kept), VOUCHED))
        return Marks.joined([spans[~self.refused.hold(index, spans)], kept])

    def _decoded(self, index: Index, opinions: Opinions | None) -> Marks:
        extractor, starts = Extractor(index), chain_starts(index.tokens)
        first, found = np.flatnonzero(starts), []
        for start, end in pairwise([*first[np.diff(first // PIECE, prepend=-1) > 0], len(starts)]):
            at = np.arange(start, end)
            sample = extractor.sample(at, starts[at], opinions.of(at) if opinions else None)
            posterior = sample.chains.posterior(self.scorer.scores(sample), self.scorer.transitions)
            found.append(posterior.spans().shifted(start))
        return Marks.joined(found)


def chosen(spans: Marks) -> Marks:
    """The likeliest spans first, without overlap."""
    likely = spans[spans.confidence > CUT]
    return replace(likely, confidence=np.minimum(likely.confidence, 1)).apart(likely.confidence)
