"""Candidate mentions: every run of tokens that could name a thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bootstrap.arrays import Bools, Codes, Ints, locate, ranges
from bootstrap.language.columns import MIXER
from bootstrap.language.kinds import JOINERS, NOUNS, WORDS, Kind
from bootstrap.language.runs import Runs, heads, joined_runs
from bootstrap.language.spelling import Spelling
from bootstrap.language.tokens import Tokens

LONGEST = 10  # tokens, unless it is a seed or one of the parser's entities


@dataclass(frozen=True)
class Mentions:
    """Sorted by start, then end, in tokens. Candidates overlap."""

    start: Ints
    end: Ints
    head: Ints
    document: Ints
    phrase: Ints  # a position in `keys`
    keys: Codes  # of the distinct phrases, sorted

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def inside(self) -> tuple[Ints, Ints]:
        """Each mention, beside each of its tokens."""
        return ranges(self.start, self.end)

    @cached_property
    def frequency(self) -> Ints:
        return np.bincount(self.phrase, minlength=len(self.keys))

    def holding(self, marked: Bools) -> Bools:
        """Whether each mention holds any of the marked tokens."""
        before = np.concatenate([[0], np.cumsum(marked)])
        return np.asarray(before[self.end] > before[self.start])

    def at(self, starts: Ints, ends: Ints) -> Ints:
        """The mentions with these edges, or -1."""
        return locate(_packed(starts, ends), self._edges)

    @cached_property
    def _edges(self) -> Ints:
        return _packed(self.start, self.end)


def collect(tokens: Tokens, spelling: Spelling, *sources: Runs) -> Mentions:
    edges = np.unique(np.concatenate([_packed(starts, ends) for starts, ends in sources]))
    start, end = edges >> 32, edges & 0xFFFFFFFF
    keys, phrase = np.unique(spelling.keys(start, end), return_inverse=True)
    depth = tokens.depth + 100 * ~tokens.wordy  # a mark heads a run only if nothing else can
    return Mentions(start, end, heads(depth, start, end), tokens.document[start], phrase, keys)


def noun_runs(tokens: Tokens, kinds: Ints, starting: Ints | None = None) -> Runs:
    """Runs of modifiers and nouns, with all their parts, and names joined as in "Bank of the West"."""
    kind = np.append(kinds, Kind.EDGE)
    word, noun, name = np.isin(kind, WORDS), np.isin(kind, NOUNS), np.isin(kind, (Kind.NAME, Kind.NUMBER))
    genitive = np.isin(kind, (Kind.GENITIVE, Kind.POSSESSIVE))
    amid_name = (kind == Kind.NAME) & np.roll(kind == Kind.NAME, 1) & ~tokens.opens_block
    head = np.append(tokens.head, 0)

    alone = np.flatnonzero(word[:-1] | (np.isin(kinds, (Kind.VERB, Kind.OTHER)) & ~tokens.stop_word))
    starts, ends = [alone], [alone + 1]
    first = np.flatnonzero(word) if starting is None else np.unique(starting[word[starting]])
    joins = np.zeros(len(first), int)
    for length in range(1, LONGEST + 1):
        last = first + length - 1
        trailing = (head[last] >= first) & (head[last] < last)
        closes = noun[last] | (word[last] & trailing & (kind[last] != Kind.PARTICIPLE))
        closes &= (joins == 0) | ~(amid_name[last + 1] | amid_name[first])
        starts.append(first[closes])
        ends.append(last[closes] + 1)

        following, beyond = last + 1, np.minimum(last + 2, tokens.size)
        between_names = (
            (kind[first] == Kind.NAME) & name[last] & (name[beyond] | (kind[beyond] == Kind.ARTICLE))
        )
        joiner = np.isin(kind[following], JOINERS)
        joiner &= (between_names & (joins < 2)) | (genitive[following] & noun[last] & (joins == 0))
        article = (kind[following] == Kind.ARTICLE) & np.isin(kind[last], JOINERS) & name[beyond]
        goes_on = word[following] | (kind[following] == Kind.LINK) | joiner | article
        goes_on &= ~tokens.opens_block[following]
        first, joins = first[goes_on], (joins + joiner)[goes_on]
    return _close_brackets(tokens, np.concatenate(starts), np.concatenate(ends))


def _close_brackets(tokens: Tokens, starts: Ints, ends: Ints) -> Runs:
    """The tokeniser splits the last bracket off "CaCl(2)"."""
    opened = np.array([name.count("(") - name.count(")") for name in tokens.word.names], int)[tokens.word.ids]
    depth = np.concatenate([[0], np.cumsum(opened)])
    closer = np.append(tokens.word.isin(")"), False) & tokens.glued
    return starts, ends + ((depth[ends] > depth[starts]) & closer[ends])


def outlines(tokens: Tokens, kinds: Ints) -> Iterator[tuple[Ints, Ints, Codes]]:
    """Every short run with its outline: its parts of speech, where a run of modifiers and nouns counts as one."""
    nouny: Bools = np.isin(kinds, (*WORDS, Kind.LINK))
    symbol = np.where(nouny, np.uint64(1), np.where(kinds == Kind.MARK, tokens.word.codes, tokens.pos.codes))
    first = np.arange(tokens.size)
    outline = np.zeros(tokens.size, np.uint64)
    for length in range(1, LONGEST + 1):
        last = first + length - 1
        outline = np.where(
            nouny[last] & nouny[last - 1] & (length > 1), outline, (outline + symbol[last]) * MIXER
        )
        whole = kinds[last] != Kind.LINK
        yield first[whole], last[whole] + 1, outline[whole]
        going = ~tokens.opens_block[last + 1]
        first, outline = first[going], outline[going]


def unusual_outlines(tokens: Tokens, kinds: Ints, examples: Runs, keys: Codes) -> Codes:
    """The outlines of example phrases that are seldom among the usual candidates: "open late", "the old man"."""
    edges = _packed(*examples)
    usual = np.concatenate([_packed(*noun_runs(tokens, kinds, examples[0])), _packed(*tokens.entities)])
    missed = ~np.isin(edges, usual)
    phrase = np.unique(keys, return_inverse=True)[1]
    seldom = (np.bincount(phrase, missed) > 0.5 * np.bincount(phrase))[phrase]
    odd = np.unique(edges[missed & seldom])
    if not len(odd):
        return np.zeros(0, np.uint64)
    found = [
        outline[locate(_packed(first, end), odd) >= 0] for first, end, outline in outlines(tokens, kinds)
    ]
    return np.setdiff1d(np.concatenate(found), [MIXER])  # a plain run of nouns is not unusual


def outlined_runs(tokens: Tokens, kinds: Ints, wanted: Codes) -> Runs:
    parts = []
    for first, end, outline in outlines(tokens, kinds) if len(wanted) else ():
        found = locate(outline, wanted) >= 0
        parts.append((first[found], end[found]))
    return joined_runs(parts)


def _packed(starts: Ints, ends: Ints) -> Ints:
    """One number for each run, which sorts as the runs do."""
    return starts.astype(np.int64) << 32 | ends
