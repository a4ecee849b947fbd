"""The coarse kinds of token that the edges of a phrase are described in."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from bootstrap.arrays import Floats, Ints, unit
from bootstrap.language.columns import incidence
from bootstrap.language.tokens import Tokens
from bootstrap.regression import Linear, fit_logistic


class Kind(IntEnum):
    NAME = 0
    NOUN = 1
    NUMBER = 2
    ADJECTIVE = 3  # one that classifies: "renal"
    DESCRIPTIVE = 4  # one that only describes: "severe"
    PARTICIPLE = 5
    LINK = 6  # a hyphen, slash or stop inside a phrase
    PREPOSITION = 7
    COMMA = 8
    ARTICLE = 9
    VERB = 10
    OTHER = 11
    MARK = 12
    GENITIVE = 13  # "of"
    CONJUNCTION = 14
    POSSESSIVE = 15  # "'s", and "&"
    CODE = 16  # a letter or a short code that tells kinds apart: "vitamin D"
    EDGE = 17  # what lies beyond the block


NOUNS = (Kind.NAME, Kind.NOUN, Kind.NUMBER, Kind.CODE)
WORDS = (*NOUNS, Kind.ADJECTIVE, Kind.DESCRIPTIVE, Kind.PARTICIPLE)
JOINERS = (Kind.PREPOSITION, Kind.COMMA, Kind.GENITIVE, Kind.CONJUNCTION, Kind.POSSESSIVE)
GENITIVES = ("of", "de", "del", "von", "van", "di", "du")
# In capitals, the parser ends a sentence at their stop.
TITLES = ("dr", "mr", "mrs", "ms", "prof", "sr", "st")
CODE = re.compile(r"[A-Z]\d{0,2}|[IVX]{1,4}")
GRADED_SHARE = 0.03


@dataclass(frozen=True)
class Adjectives:
    """Knows adjectives that describe: those like the ones that the corpus grades or uses as predicates."""

    descriptive: Linear

    @classmethod
    def fit(cls, tokens: Tokens, vectors: Floats) -> "Adjectives":
        at = np.flatnonzero(tokens.pos.isin("ADJ"))
        modified = tokens.has_child(tokens.dep.isin("advmod", "cop"))
        graded = (
            modified | tokens.dep.isin("acomp") | tokens.morph.where(lambda m: "=Cmp" in m or "=Sup" in m)
        )
        by_word = incidence(tokens.lower.ids[at], at, (len(tokens.lower.names), tokens.size))
        count, times_graded = by_word.sum(axis=1), by_word @ graded.astype(np.float32)
        yes, no = times_graded > GRADED_SHARE * count, (times_graded == 0) & (count >= 3)
        sure = np.flatnonzero(yes | no)
        balance = np.where(yes, 1 / max(yes.sum(), 1), 1 / max(no.sum(), 1))[sure] * len(sure) / 2
        return cls(fit_logistic([unit(by_word[sure] @ vectors)], yes[sure], 0.1, balance))


def token_kinds(tokens: Tokens, vectors: Floats, adjectives: Adjectives) -> Ints:
    word, pos, dep, stop = tokens.word, tokens.pos, tokens.dep, tokens.stop_word
    capital = word.where(lambda w: w[0].isupper())
    article = pos.isin("DET") | dep.isin("det")
    name = (
        capital
        & ~article
        & (pos.isin("PROPN") | (~tokens.opens_sentence[:-1] & ~(stop & word.where(str.istitle))))
    )
    name |= word.where(lambda w: sum(map(str.isupper, w)) > 1) & ~stop
    name |= capital & dep.isin("compound", "nmod", "amod", "poss") & ~stop & np.roll(name, -1)
    argument = dep.isin("pobj", "dobj", "nsubj", "nsubjpass", "obj") & ~stop & ~pos.isin("PRON")
    abbreviation = np.roll(name & word.where(lambda w: len(w) < 5), 1)
    abbreviation &= ~tokens.opens_sentence[1:] | np.roll(tokens.lower.isin(*TITLES), 1)
    link = word.isin("-", "/", ".", "–", "+") & tokens.glued[:-1]
    link &= tokens.glued[1:] | (word.isin(".") & abbreviation)
    name |= capital & np.roll(name, 1) & ~tokens.opens_sentence[:-1] & ~pos.isin("DET", "ADP", "PRON")
    letter = (
        capital & word.where(lambda w: len(w) == 1) & ~dep.isin("nsubj", "det") & ~tokens.opens_sentence[:-1]
    )
    name |= letter | (capital & word.where(lambda w: len(w) == 1) & np.roll(link, -1))
    describes = np.zeros(tokens.size, bool)
    describes[pos.isin("ADJ")] = adjectives.descriptive([vectors[pos.isin("ADJ")]]) > 0
    rules = [
        (link, Kind.LINK),
        (word.isin("&") | tokens.tag.isin("POS"), Kind.POSSESSIVE),
        (tokens.lower.isin(*GENITIVES) & ~name, Kind.GENITIVE),
        (word.isin(","), Kind.COMMA),
        (pos.isin("SYM") & word.where(lambda w: w in "$£€¥%"), Kind.NUMBER),
        (~tokens.wordy, Kind.MARK),
        (word.where(lambda w: w[0].isdigit()) | (pos.isin("NUM") & ~name), Kind.NUMBER),
        (
            name
            & word.where(CODE.fullmatch)
            & np.roll(pos.isin("NOUN") & ~name, 1)
            & ~tokens.opens_sentence[:-1],
            Kind.CODE,
        ),
        (name, Kind.NAME),
        ((pos.isin("NOUN", "PROPN", "X") & ~(article & stop)) | argument, Kind.NOUN),
        (article | dep.isin("poss"), Kind.ARTICLE),
        (pos.isin("ADP"), Kind.PREPOSITION),
        (pos.isin("CCONJ"), Kind.CONJUNCTION),
        (stop, Kind.OTHER),
        (describes, Kind.DESCRIPTIVE),
        (pos.isin("ADJ") | dep.isin("compound", "nmod", "npadvmod"), Kind.ADJECTIVE),
        (dep.isin("amod"), Kind.PARTICIPLE),
        (pos.isin("VERB"), Kind.VERB),
        (~pos.isin("ADV", "AUX", "PRON", "SCONJ", "PART") | np.roll(link, 1), Kind.NOUN),
    ]
    return np.select([test for test, _ in rules], [kind for _, kind in rules], Kind.OTHER).astype(np.int8)
