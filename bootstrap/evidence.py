"""What one stage hands to the next. Stages share these types, and never import each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bootstrap.arrays import Array, Bools, Codes, Floats, Ints, apart, best_first

SEED, ANSWER = 2, 1
NEVER = -1  # the round of whatever a loop did not take


@dataclass(frozen=True)
class Given:
    """What the user has said of each class, with phrases as their keys."""

    seeds: Sequence[Codes]
    excluded: Sequence[Codes]  # by `!phrase`
    accepted: Sequence[Codes]
    refused: Sequence[Codes]
    marked: Sequence[Codes]  # in most of their uses in marked-up text; they count as seeds
    unmarked: Sequence[Codes]  # whole phrases there that were never marked; they teach, but are not barred
    verdicts: Ints  # pattern by class: 1 for yes, -1 for no


@dataclass(frozen=True)
class Typing:
    """What the lexicons say of each candidate mention. Matrices are mention by class."""

    odds: Floats  # log odds, from all mentions of the phrase
    local_odds: Floats  # from this mention alone
    likeness: Floats  # one for a typical seed
    closeness: Floats  # to the seeds of a narrow class, in standard deviations; zero for a broad one
    member: Bools  # the phrase is in the lexicon
    given: Ints  # SEED or ANSWER where the user gave the phrase, and their negatives where refused
    kinship: Floats  # class by class: the cosine of their centres
    of_names: Bools  # by class: its seeds are names
    frequency: Floats  # by mention: of its phrase
    standalone: Floats  # by mention: how many mentions of its phrase are whole phrases
    definite_share: Floats  # by mention: the share of its phrase's mentions that follow an article
    named_share: Floats  # by mention: the share of them that are written as names


@dataclass(frozen=True)
class Tags:
    """The mentions that are of a class, which do not overlap, and every candidate's chances."""

    mention: Ints
    label: Ints
    confidence: Floats
    chance: Floats  # by candidate: that it is a mention of its likeliest class
    likeliest: Ints  # by candidate


@dataclass(frozen=True)
class Marks:
    """Runs of tokens that are of a class. They need not be candidates. As an output, they are `apart`."""

    start: Ints
    end: Ints
    label: Ints
    confidence: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def shifted(self, tokens: int) -> "Marks":
        return replace(self, start=self.start + tokens, end=self.end + tokens)

    def apart(self, priority: Floats) -> "Marks":
        """In the text's order, less any that overlaps one of a higher priority."""
        return self[apart(self.start, self.end, best_first(priority))]


@dataclass(frozen=True)
class Markup:
    """What a supervised tagger learns from. In `documents`, whatever is not marked is of no class."""

    marks: Marks
    documents: Ints  # sorted


@dataclass(frozen=True)
class Hits:
    """The words that signal an event, in the text's order."""

    token: Ints
    event: Ints
    trigger: Codes  # which of the event's triggers it is
    sense: Floats  # the chance that it is meant in the event's sense

    def presence(self, document_of: Ints, shape: tuple[int, int]) -> Floats:
        """Document by event: one where the document has a hit. `document_of` is by token."""
        present = np.zeros(shape, np.float32)
        present[document_of[self.token], self.event] = 1
        return present
