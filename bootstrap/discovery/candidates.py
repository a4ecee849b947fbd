"""The phrases that could be terms, and how their words stand against general language."""

from functools import cached_property

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, ranges
from bootstrap.language.columns import Column
from bootstrap.language.general import stems, zipf
from bootstrap.language.index import Index
from bootstrap.language.kinds import Kind

RARE = 2.0  # on the Zipf scale; the lists cannot tell rarer words apart
UNKNOWN_CONTRAST = 1.0  # every word's, in a language that has no list


class Candidates:
    """The mentions that begin and end in a content word and hold no punctuation, grouped into phrases."""

    def __init__(self, index: Index) -> None:
        self.index, tokens, mentions = index, index.tokens, index.mentions
        self.content: Bools = tokens.word.where(lambda word: any(map(str.isalpha, word))) & ~tokens.stop_word
        broken = mentions.holding(np.isin(index.kinds, (Kind.COMMA, Kind.MARK)))
        self.rows = np.flatnonzero(self.content[mentions.start] & self.content[mentions.end - 1] & ~broken)
        self.start, self.end = mentions.start[self.rows], mentions.end[self.rows]
        self.phrases, self.phrase = np.unique(mentions.phrase[self.rows], return_inverse=True)
        self.frequency = np.bincount(self.phrase)
        owner, token = ranges(self.start, self.end)
        self._owner, self._token = owner[self.content[token]], token[self.content[token]]
        self.length = np.bincount(self._owner)  # of each mention, in content words

    def __len__(self) -> int:
        return len(self.phrases)

    def mean(self, values: Floats) -> Floats:
        """For each phrase, over its mentions."""
        return np.bincount(self.phrase, values) / self.frequency

    def word_mean(self, values: Floats) -> Floats:
        """For each phrase, over the tokens of its content words."""
        return self.mean(np.bincount(self._owner, values[self._token]) / self.length)

    def word_least(self, values: Floats) -> Floats:
        return self.mean(np.minimum.reduceat(values[self._token], np.cumsum(self.length) - self.length))

    def holding(self, marked: Bools) -> Floats:
        """The share of each phrase's mentions that hold a marked token."""
        return self.mean(self.index.mentions.holding(marked)[self.rows])

    def at(self, mentions: Ints) -> Ints:
        """The phrase of each of the index's mentions, or -1 if it is no candidate."""
        return self._phrase_of[mentions]

    @cached_property
    def _phrase_of(self) -> Ints:
        phrase = np.full(len(self.index.mentions) + 1, -1)
        phrase[self.rows] = self.phrase
        return phrase

    @cached_property
    def built_in(self) -> Ints:
        """For each token, the position in BUILT_IN_CLASSES of the mention that holds it, or -1."""
        index = self.index
        rows = np.flatnonzero(index.built_in >= 0)
        owner, token = ranges(index.mentions.start[rows], index.mentions.end[rows])
        kind = np.full(index.tokens.size, -1)
        kind[token] = index.built_in[rows[owner]]
        return kind

    @cached_property
    def stem(self) -> Column:
        lower = self.index.tokens.lower
        stemmed = Column.of(stems(lower.names, self.index.grammar.language))
        return Column(stemmed.ids[lower.ids], stemmed.names)

    @cached_property
    def general(self) -> Floats:
        """How common each token's word is in general language, on the Zipf scale."""
        lower = self.index.tokens.lower
        known = zipf(lower.names, self.index.grammar.language)
        return self._own - UNKNOWN_CONTRAST if known is None else known[lower.ids]

    @cached_property
    def contrast(self) -> Floats:
        """The log of how many times commoner each token's word is here than in general language."""
        return self._own - np.maximum(self.general, RARE)

    @cached_property
    def _own(self) -> Floats:
        words = self.index.tokens.lower.ids
        return 9 + np.log10(np.bincount(words)[words] / len(words))
