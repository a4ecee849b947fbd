"""The tokens of many documents, end to end, as arrays."""

import re
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter

import numpy as np

from bootstrap.arrays import Array, Bools, Codes, Floats, Ints, number
from bootstrap.document import Document, Passage
from bootstrap.language import parse
from bootstrap.language.columns import Column
from bootstrap.language.parse import Parse
from bootstrap.results import Extent

RUN = re.compile(r"(.)\1+")


class Tokens:
    """Arrays that describe the gap before a token have one more element, for the corpus's end."""

    def __init__(self, documents: Sequence[Document], parses: Sequence[Parse]) -> None:
        self.documents = documents
        lengths = np.array([len(one.words) for one in parses], int)
        self.first = np.concatenate([[0], np.cumsum(lengths)])
        self.size = int(self.first[-1])
        self.document = np.repeat(np.arange(len(parses)), lengths)

        self.start, self.end, head, flags = _stack(
            [one.numbers for one in parses], len(parse.NUMBER_COLUMNS)
        ).T
        self.head = head + self.first[self.document]
        self.opens_sentence = np.append(flags & parse.SENTENCE_START > 0, True)
        self.opens_block = np.append(flags & parse.BLOCK_START > 0, True)
        self.opens_entity = flags & parse.ENTITY_START > 0
        self.stop_word = flags & parse.STOP_WORD > 0
        self.recased = flags & parse.RECASED > 0
        self.sentence = np.cumsum(self.opens_sentence[:-1]) - 1
        self.sentence_first = np.flatnonzero(self.opens_sentence)
        self.glued = np.concatenate([[False], self.start[1:] == self.end[:-1], [False]])[: self.size + 1]
        self.glued &= ~self.opens_block

        known: dict[str, int] = {}
        words = []
        for one in parses:
            ids = [known.setdefault(s, len(known)) for s in one.strings.tobytes().decode().split("\n")]
            words.append(np.array(ids, np.int32)[one.words])
        names = list(known)
        columns = (_compact(ids, names) for ids in _stack(words, len(parse.WORD_COLUMNS)).T)
        self.word, self.lemma, self.pos, self.tag, self.dep, self.entity, self.morph = columns
        self._vectors = _stack([one.vectors for one in parses if len(one.words)], 0)
        self._scales = np.concatenate([np.zeros(0, np.float32), *(one.scales for one in parses)])

    def vectors(self, at: Ints | slice) -> Floats:
        """The encoder's vectors of these tokens."""
        return self._vectors[at] * self._scales[at, None]

    @cached_property
    def lower(self) -> Column:
        return self.word.map(str.lower)

    @cached_property
    def shape(self) -> Column:
        return self.word.map(_shape)

    @cached_property
    def affixes(self) -> list[Codes]:
        parts = (slice(-2, None), slice(-3, None), slice(-4, None), slice(4))
        return [self.lower.map(itemgetter(part)).codes for part in parts]

    @cached_property
    def proper(self) -> Bools:
        """Whether each token has a capital that its place in the sentence does not explain."""
        capital = self.word.where(lambda word: any(map(str.isupper, word)))
        within = ~self.opens_sentence[:-1]
        word = number(self.document * len(self.lower.names) + self.lower.ids)
        elsewhere = (np.bincount(word, capital & within) > 0.5 * np.bincount(word, within))[word]
        named = self.pos.isin("PROPN") | ~self.entity.isin("", "DATE", "TIME", "CARDINAL", "ORDINAL")
        opens_name = named & np.roll(capital & within, -1) & self.pos.isin("PROPN", "ADJ")  # "First Union"
        opening = ((named | elsewhere) & ~self.stop_word) | opens_name
        # Restored case is a guess, so there the parser's word counts too.
        return (capital & (within | opening)) | (self.recased & self.pos.isin("PROPN"))

    @cached_property
    def wordy(self) -> Bools:
        """Whether each token has a letter or a digit."""
        return self.word.where(lambda word: any(map(str.isalnum, word)))

    @cached_property
    def nominal(self) -> Bools:
        return self.pos.isin("NOUN", "PROPN", "NUM", "X", "PRON")

    @cached_property
    def depth(self) -> Ints:
        """Steps from the root of the sentence."""
        above = self.head
        depth = (above != np.arange(self.size)).astype(int)
        while (above[above] != above).any():
            depth, above = depth + depth[above], above[above]
        return depth

    @cached_property
    def entities(self) -> tuple[Ints, Ints]:
        """Where the parser's named entities start and end, less any opening article."""
        inside = np.append(self.entity.where(bool) & ~self.opens_entity, False)
        starts = np.flatnonzero(self.opens_entity)
        breaks = np.flatnonzero(~inside)
        ends = breaks[np.searchsorted(breaks, starts, side="right")]
        starts = starts + (self.pos.isin("DET")[starts] & (ends - starts > 1))
        return starts, ends - (self.tag.isin("POS")[ends - 1] & (ends - starts > 1))

    def has_child(self, children: Bools) -> Bools:
        """Whether each token is the head of any of these."""
        found = np.zeros(self.size, bool)
        found[self.head[children]] = True
        return found

    def sentences_before(self, at: Ints) -> Ints:
        """How many sentences of its document come before each of these tokens' own."""
        return self.sentence[at] - self.sentence[self.first[self.document[at]]]

    def extent(self, start: int, end: int) -> Extent:
        """The offsets of a run of tokens. The stop after a last letter, as in "hepatitis B.", is left out."""
        last = self.word[end - 1]
        stop = len(last) == 2 and last[0].isupper() and last[1] == "."
        return int(self.start[start]), int(self.end[end - 1]) - stop

    def passage(self, start: int, end: int) -> Passage:
        return Passage(self.documents[self.document[start]].id, *self.extent(start, end))

    def text(self, start: int, end: int) -> str:
        """A run of tokens as its document spells it, on one line."""
        left, right = self.extent(start, end)
        return " ".join(self.documents[self.document[start]].text[left:right].split())

    def sentence_extent(self, token: int) -> Extent:
        first, end = self.sentence_first[self.sentence[token] :][:2]
        return int(self.start[first]), int(self.end[end - 1])

    def covering(self, document: int, start: int, end: int) -> tuple[int, int]:
        """The run of tokens that these offsets touch."""
        first, last = self.first[document], self.first[document + 1]
        return (
            int(first + np.searchsorted(self.end[first:last], start, side="right")),
            int(first + np.searchsorted(self.start[first:last], end)),
        )


def _stack(tables: Sequence[Array], width: int) -> Array:
    return np.vstack(tables) if tables else np.zeros((0, width), np.int32)


def _compact(ids: Ints, names: Sequence[str]) -> Column:
    used = np.bincount(ids, minlength=len(names)) > 0
    return Column(
        (np.cumsum(used, dtype=np.int32) - 1)[ids], [names[i] for i in np.flatnonzero(used).tolist()]
    )


def _shape(word: str) -> str:
    letters = ("d" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in word)
    return RUN.sub(r"\1", "".join(letters))[:6]
