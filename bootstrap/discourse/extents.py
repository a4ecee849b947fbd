"""Which of several overlapping mentions is the filler: "Frost and Sullivan Inc", and not "Sullivan Inc"."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints
from bootstrap.discourse.habits import Lift
from bootstrap.language.index import Index
from bootstrap.language.kinds import JOINERS, Kind

# Log odds for each cue, beside those of the mention's class and edges.
WEIGHTS = {
    "length": 0.3,
    "short form": 0.5,  # its first word also stands alone in the document, as a name's short form does
    "joined": 0.7,  # it holds "and" or "&"
    "bound after": 0.8,  # the word after its joiner seldom opens a name: "Holleb and Co"
    "bound before": 0.4,  # the word before its joiner seldom closes one: "Savings and Loan"
    "bound opener": -0.3,
    "bare ending": -2.5,  # it is only such a word, cut from the name before it
    "leaves number": -0.5,  # "7500 Wean Hall"
}
ONE_ANSWER = 1.5  # where a document has one filler, names with a comma between them are its parts


@dataclass(frozen=True)
class Extents:
    """How often each capitalised word opens a name, and closes one."""

    openers: Lift
    closers: Lift

    @classmethod
    def fit(cls, index: Index) -> "Extents":
        tokens = index.tokens
        at = np.flatnonzero(tokens.proper)
        words, documents = tokens.lower.codes[at], tokens.document[at]
        return cls(*(Lift.fit(words, documents, edge[at].astype(float)) for edge in _name_edges(index)))

    def preference(self, index: Index) -> tuple[Floats, Floats]:
        """Log odds for each mention: in a slot that may have several fillers, and in one that has only one."""
        tokens, mentions, kinds = index.tokens, index.mentions, index.kinds
        opens, closes = (lift(tokens.lower.codes) * tokens.proper for lift in (self.openers, self.closers))
        word = tokens.document * len(tokens.lower.names) + tokens.lower.ids
        first, last = _name_edges(index)
        joiner, length = _last_joiner(index), mentions.end - mentions.start
        joined = joiner > 0
        cues = {
            "length": np.log(length) * tokens.proper[mentions.start],
            "short form": np.isin(word[mentions.start], word[first & last]) & (length > 1),
            "joined": joined & np.isin(kinds[joiner], (Kind.CONJUNCTION, Kind.POSSESSIVE)) & index.named,
            "bound after": -np.roll(opens, -1)[joiner] * joined,
            "bound before": -closes[joiner - 1] * joined,
            "bound opener": -opens[mentions.start],
            "bare ending": -(opens * ~first)[mentions.start] * (length == 1),
            "leaves number": (kinds[mentions.start - 1] == Kind.NUMBER) & ~tokens.opens_block[mentions.start],
        }
        several = np.asarray(sum(weight * cues[cue] for cue, weight in WEIGHTS.items()), np.float32)
        return several, several + np.float32(ONE_ANSWER) * (joined & (kinds[joiner] == Kind.COMMA))


def _name_edges(index: Index) -> tuple[Bools, Bools]:
    """The capitalised words that no other comes before, and that none follows, even across a joiner."""
    proper, within = index.tokens.proper, ~index.tokens.opens_block
    joiner = np.isin(index.kinds, JOINERS)
    before, after = np.append(False, proper[:-1]) & within[:-1], np.append(proper[1:], False) & within[1:]
    before |= np.append(False, (joiner & before)[:-1]) & within[:-1]
    after |= np.append((joiner & after)[1:], False) & within[1:]
    return proper & ~before, proper & ~after


def _last_joiner(index: Index) -> Ints:
    """The last joining word strictly inside each mention, or zero."""
    mentions = index.mentions
    latest = np.maximum.accumulate(np.arange(index.tokens.size) * np.isin(index.kinds, JOINERS))
    joiner = latest[np.maximum(mentions.end - 2, 0)]
    return np.where(joiner > mentions.start, joiner, 0)
