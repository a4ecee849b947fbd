"""The noun phrases and pronouns that may corefer, with the edges that OntoNotes gives them."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from bootstrap.arrays import Bools, Ints
from bootstrap.language.tokens import Tokens

IN_NAME = ("compound", "flat", "flat:name", "fixed")
IN_LIST = ("conj", "cc", "preconj")
IN_PHRASE = (
    *IN_NAME,
    *("det", "predet", "amod", "nummod", "quantmod", "poss", "det:poss", "nmod", "nmod:poss"),
    *("prep", "appos", "acl", "relcl", "acl:relcl"),
)
ARGUMENTS = ("nsubj", "nsubjpass", "nsubj:pass", "dobj", "obj", "pobj", "obl", "poss")
QUANTITIES = ("DATE", "TIME", "CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY")


class Form(IntEnum):
    NAME = 0
    DESCRIPTION = 1
    PRONOUN = 2  # of the third person
    PARTICIPANT = 3  # "I", "we", "you"


@dataclass(frozen=True)
class Mentions:
    """In the order of the text, the longer first. All positions are tokens."""

    start: Ints
    end: Ints
    head: Ints
    name_start: Ints  # the proper name around the head, or the head alone
    name_end: Ints
    form: Ints
    listing: Bools  # "Ana and Luis", which has the same head as "Ana"
    modifier: Bools  # "Lima" in "the Lima police"

    def __len__(self) -> int:
        return len(self.start)

    def headed_by(self, size: int) -> Ints:
        """For each token, the mention that it heads, or -1."""
        mention = np.full(size, -1)
        mention[self.head[~self.listing]] = np.flatnonzero(~self.listing)
        return mention


def find_mentions(tokens: Tokens) -> Mentions:
    every, above, dep = np.arange(tokens.size), tokens.head, tokens.dep
    wordy = tokens.wordy
    personal = tokens.morph.where(lambda m: "PronType=Prs" in m) | tokens.tag.isin("PRP", "PRP$")
    personal &= ~dep.where(lambda name: name.startswith("expl")) & ~tokens.pos.isin("VERB", "AUX")
    # Spanish "se" is no mention.
    personal &= ~tokens.morph.where(lambda m: "Reflex=Yes" in m and "Person=3" in m and "Number" not in m)
    noun = tokens.pos.isin("NOUN", "PROPN") & wordy & ~personal
    named = noun & tokens.proper & ~tokens.entity.isin(*QUANTITIES)
    named |= noun & tokens.pos.isin("PROPN") & tokens.word.where(lambda word: word[0].isupper())
    in_phrase = dep.isin(*IN_NAME, "amod") | (dep.isin("nmod") & (above > every))
    name_start, name_end = _names(tokens, named)
    ends_entity = np.isin(every + 1, tokens.entities[1])
    modifier = named & in_phrase & (above > every) & ~tokens.entity.isin("NORP", "LANGUAGE")
    modifier &= ~(tokens.entity.isin("PERSON", "PER") & named)[above]
    modifier &= ~(np.roll(named & in_phrase, -1) & (np.roll(above, -1) == above) & ~ends_entity)
    number = tokens.pos.isin("NUM") & dep.isin(*ARGUMENTS) & wordy
    single = np.flatnonzero(personal | (noun & ~in_phrase) | modifier | number)

    left, right = _subtrees(tokens)
    inside = dep.isin(*IN_PHRASE) | tokens.tag.isin("POS")
    # The parser hangs stray phrases on names ("met Ruiz in Lima"), and calls what follows a colon apposed.
    beyond = left >= name_end[above]
    inside &= ~(dep.isin("prep") & named[above] & beyond & ~tokens.lower.isin("of"))
    inside &= ~(dep.isin("appos") & (left > name_end[above]) & ~tokens.word.isin(",", "(")[left - 1])
    start, end = _edges(tokens, left, right, inside & ~personal[above])
    # Both words of "Santa Ana" may hang from the noun that they modify.
    part = named & in_phrase
    opens = ~(part & np.roll(part, 1)) | tokens.opens_entity | tokens.opens_sentence[:-1]
    run_start = np.maximum.accumulate(np.where(opens, every, 0))
    name_start = np.where(modifier, np.minimum(name_start, run_start), name_start)
    start = np.where(modifier, np.minimum(start, name_start), start)
    list_start, list_end = _edges(tokens, left, right, inside | dep.isin(*IN_LIST))
    leads = tokens.has_child(dep.isin("conj") & tokens.nominal)
    lists = single[(leads & ~dep.isin("conj") & ~modifier & (list_end > end))[single]]
    # The "and" of "Trinidad and Tobago" is part of one name.
    one_name = np.zeros(tokens.size, bool)
    one_name[lists] = name_end[lists] >= list_end[lists]
    end = np.where(one_name, list_end, end)
    lists = lists[~one_name[lists]]

    head = np.concatenate([single, lists])
    listing = np.arange(len(head)) >= len(single)
    start = np.concatenate([start[single], list_start[lists]])
    end = _close_marks(tokens, start, np.concatenate([end[single], list_end[lists]]))
    participant = tokens.morph.where(lambda m: "Person=1" in m or "Person=2" in m)
    form = np.select(
        [listing, (personal & participant)[head], personal[head], named[head]],
        [Form.DESCRIPTION, Form.PARTICIPANT, Form.PRONOUN, Form.NAME],
        Form.DESCRIPTION,
    )
    names = np.maximum(name_start[head], start), np.minimum(name_end[head], end)
    order = np.lexsort((-end, start))
    return Mentions(*(column[order] for column in (start, end, head, *names, form, listing, modifier[head])))


def _subtrees(tokens: Tokens) -> tuple[Ints, Ints]:
    """The first and the last word below each token."""
    every = np.arange(tokens.size)
    counts = tokens.wordy | ~(tokens.pos.isin("PUNCT", "X") | tokens.word.isin(".", ",", "-", "–", "—"))
    left, right = np.where(counts, every, tokens.size), np.where(counts, every, -1)
    order = np.argsort(-tokens.depth, kind="stable")
    for level in np.split(order, np.flatnonzero(np.diff(tokens.depth[order])) + 1):
        np.minimum.at(left, tokens.head[level], left[level])
        np.maximum.at(right, tokens.head[level], right[level])
    return left, right


def _edges(tokens: Tokens, left: Ints, right: Ints, kept: Bools) -> tuple[Ints, Ints]:
    """Each token's phrase, made of itself and the subtrees of its `kept` children."""
    start, last = np.arange(tokens.size), np.arange(tokens.size)
    np.minimum.at(start, tokens.head[kept], left[kept])
    np.maximum.at(last, tokens.head[kept], right[kept])
    return start, last + 1


def _close_marks(tokens: Tokens, start: Ints, end: Ints) -> Ints:
    """Take in the bracket or quotation mark that closes one opened inside the phrase."""
    for openers, closers in (('"“«', '"”»'), ("(", ")")):
        marks = np.concatenate([[0], np.cumsum(tokens.word.isin(*openers, *closers))])
        closes = np.append(tokens.word.isin(*closers), False) & ~tokens.opens_block
        end = end + ((marks[end] - marks[start]) % 2 == 1) * closes[end]
    return end


def _names(tokens: Tokens, named: Bools) -> tuple[Ints, Ints]:
    """The name around each token: the parser's entity, or else its run of capitalised compounds."""
    every = np.arange(tokens.size)
    part = tokens.dep.isin(*IN_NAME) & tokens.proper & named[tokens.head]
    start, end = _edges(tokens, every, every, part)
    firsts, ends = tokens.entities
    if not len(firsts):
        return start, end
    entity = np.searchsorted(firsts, every, side="right") - 1
    first, last = firsts[entity], ends[entity]
    leads = named & (entity >= 0) & (every < last)
    leads &= (tokens.head < first) | (tokens.head >= last) | (tokens.head == every)
    return np.where(leads, first, start), np.where(leads, last, end)
