"""What a sequence tagger is trained on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bootstrap.arrays import Bools, Ints, locate, ranges
from bootstrap.evidence import Marks, Markup
from bootstrap.language.tokens import Tokens
from bootstrap.tagging.chain import chain_starts, count_states, states_of
from bootstrap.tagging.features import Sample

MOST_TOKENS = 150_000  # past this, an even sample of the chains is used
FOLDS = 4


@dataclass(frozen=True)
class Lesson:
    sample: Sample
    marks: Marks  # as rows of the sample
    classes: int

    @property
    def states(self) -> int:
        return count_states(self.classes)

    @cached_property
    def truth(self) -> Ints:
        return states_of(self.marks, len(self.sample))

    def __getitem__(self, rows: Ints) -> "Lesson":
        """`rows` are whole chains."""
        return replace(self, sample=self.sample[rows], marks=within(self.marks, rows))


def chains_of(tokens: Tokens, markup: Markup) -> tuple[Ints, Bools]:
    """The tokens of these documents, and which of them start a chain. No chain ends inside a mark."""
    starts = chain_starts(tokens)
    starts[ranges(markup.marks.start + 1, markup.marks.end)[1]] = False
    at = np.flatnonzero(np.isin(tokens.document, markup.documents))
    share = MOST_TOKENS / max(len(at), MOST_TOKENS)
    chain = np.cumsum(starts[at]) - 1
    at = at[np.ceil((chain + 1) * share) > np.ceil(chain * share)]
    return at, starts[at]


def folds_of(starts: Bools) -> list[Ints]:
    """The rows in about equal runs of whole chains. Runs keep a document's repeated names together."""
    first = np.flatnonzero(starts)
    return np.split(np.arange(len(starts)), first[np.diff(first * FOLDS // len(starts), prepend=0) > 0])


def within(marks: Marks, at: Ints) -> Marks:
    """The marks that lie in these sorted tokens, as positions among them."""
    start, last = locate(marks.start, at), locate(marks.end - 1, at)
    whole = (start >= 0) & (last - start == marks.end - 1 - marks.start)
    return replace(marks, start=start, end=last + 1)[whole]
