"""What each mention says of its entity, and how prominent it is."""

from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Bools, Codes, Ints, number, ranges
from bootstrap.discourse.coreference import english
from bootstrap.discourse.coreference.mentions import IN_NAME, QUANTITIES, Form, find_mentions
from bootstrap.language.columns import codes, combine, incidence
from bootstrap.language.tokens import Tokens

UNKNOWN = 0
SINGULAR, PLURAL = 1, 2
MASCULINE, FEMININE, NEUTER = 1, 2, 3
REACH = 12  # words further than this from the head say little of the entity
ACRONYM_LETTERS = range(2, 8)


class Sort(IntEnum):
    UNKNOWN = 0
    PERSON = 1
    ORGANIZATION = 2
    PLACE = 3
    QUANTITY = 4


LABELS = {
    Sort.PERSON: ("PERSON", "PER"),
    Sort.ORGANIZATION: ("ORG",),
    Sort.PLACE: ("GPE", "LOC"),
    Sort.QUANTITY: QUANTITIES,
}


class Traits:
    """Every array has one element for each mention. Nothing here looks beyond the mention's document."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.mentions = mentions = find_mentions(tokens)
        self.size = len(mentions)
        self.at = mentions.headed_by(tokens.size)
        head, dep = mentions.head, tokens.dep
        self.document, self.sentence = tokens.document[head], tokens.sentence[head]
        self.block = np.cumsum(tokens.opens_block)[head]
        self.name = mentions.form == Form.NAME
        self.pronoun = mentions.form >= Form.PRONOUN
        self.description = mentions.form == Form.DESCRIPTION

        self.subject = dep.isin("nsubj", "nsubjpass", "nsubj:pass")[head]
        self.object = dep.isin("dobj", "obj", "iobj", "dative")[head]
        self.possessive = (dep.isin("poss", "nmod:poss") | self._morph("Poss=Yes"))[head]
        self.predicate = (dep.isin("attr", "oprd") | tokens.has_child(dep.isin("cop")))[head]
        self.reflexive = self._morph("Reflex=Yes")[head]
        self.embedded = tokens.nominal[tokens.head[np.where(dep.isin("pobj")[head], tokens.head[head], head)]]
        self.embedded &= tokens.depth[head] > 0

        definite = self._morph("Definite=Def") | tokens.lower.isin(*english.DEFINITE)
        pointing = self._morph("PronType=Dem") | tokens.lower.isin(*english.DEMONSTRATIVE)
        self.definite = tokens.has_child(dep.isin("det") & definite)[head]
        self.demonstrative = tokens.has_child(dep.isin("det") & pointing)[head]
        self.owned = tokens.has_child(dep.isin("poss", "nmod:poss") | self._morph("Poss=Yes"))[head]
        determined = self.definite | self.demonstrative | self.owned
        self.indefinite = tokens.has_child(dep.isin("det"))[head] & ~determined
        self.counted = tokens.has_child(dep.isin("nummod"))[head]
        self.bare = ~(determined | self.indefinite | self.counted)
        self.contrasting = tokens.has_child(tokens.lower.isin(*english.CONTRASTING))[head]
        self.vague = tokens.lemma.isin(*english.VAGUE)[head]
        within = tokens.entity.where(bool) & ~tokens.opens_entity & ~tokens.opens_block[:-1]
        within |= tokens.proper & ~tokens.entity.where(bool) & ~tokens.opens_block[:-1]
        self.within_name = mentions.modifier & np.append(within, False)[mentions.end]
        self.extended = mentions.end - tokens.tag.isin("POS")[mentions.end - 1] > mentions.name_end

        # In Universal Dependencies a person's name hangs from its first word, but the last is repeated.
        last = mentions.name_end - 1
        surname = dep.isin("flat", "flat:name") & tokens.entity.isin(*LABELS[Sort.PERSON])
        self.key = np.where(surname[last], last, head)
        self.word = np.where(self.name, tokens.lower.codes[self.key], tokens.lemma.codes[self.key])
        self.lemma = tokens.lemma.codes[self.key]
        self.content = ~tokens.pos.isin("DET", "PUNCT", "PART", "ADP", "CCONJ", "AUX")
        self.whole_text = self._text(mentions.start, mentions.end)
        self.core_text = self._text(mentions.start, mentions.name_end)
        self.name_text = self._text(mentions.name_start, mentions.name_end)

    def _morph(self, feature: str) -> Bools:
        return self.tokens.morph.where(lambda morph: feature in morph)

    def _text(self, start: Ints, end: Ints) -> Codes:
        """A code for the content words of each run."""
        sums = np.cumsum(np.append(np.uint64(0), self.tokens.lower.codes * self.content))
        return sums[end] - sums[start]

    @cached_property
    def namesakes(self) -> Ints:
        """Numbers the groups of mentions that have one document, form and head word."""
        return number(combine("namesakes", self.document, self.mentions.form, self.word))

    @cached_property
    def repeats(self) -> Ints:
        return np.bincount(self.namesakes)[self.namesakes]

    @cached_property
    def number(self) -> Ints:
        head = self.mentions.head
        surname = self.name & self.tokens.entity.isin(*LABELS[Sort.PERSON])[head] & self.bare  # "Waters"
        plural = (self._morph("Number=Plur")[head] & ~surname) | self.mentions.listing
        found = np.select([plural, self._morph("Number=Sing")[head] | self.name], [PLURAL, SINGULAR], UNKNOWN)
        return np.where(self._agrees_with_owned, UNKNOWN, found)

    @cached_property
    def _agrees_with_owned(self) -> Bools:
        """A possessive determiner, like Spanish "sus", has the number and gender of what is owned."""
        return self.pronoun & self.tokens.pos.isin("DET")[self.mentions.head]

    @cached_property
    def gender(self) -> Ints:
        tokens, head = self.tokens, self.mentions.head
        marked = [self._morph(f"Gender={gender}")[head] for gender in ("Masc", "Fem", "Neut")]
        for gender, words in enumerate((english.MEN, english.WOMEN)):
            said = tokens.lower.isin(*words)
            marked[gender] |= (said[head] & self.description) | self._titled(said)
        labelled = self.name & tokens.entity.isin(*LABELS[Sort.PERSON])[head]
        unmarked = ~np.any(marked, axis=0)
        for gender, names in enumerate((english.MENS_NAMES, english.WOMENS_NAMES)):
            marked[gender] |= labelled & unmarked & tokens.lower.isin(*names)[self.mentions.name_start]
        return np.where(self._agrees_with_owned, UNKNOWN, np.select(marked, [MASCULINE, FEMININE, NEUTER]))

    @cached_property
    def natural_gender(self) -> Bools:
        """Whether "he" means a person: so it does in a document whose nouns have no gender of their own."""
        gendered = self._morph("Gender=")[self.mentions.head] & self.description
        natural = np.bincount(self.document, gendered) <= np.bincount(self.document, self.description) / 2
        return natural[self.document]

    def _titled(self, titles: Bools) -> Bools:
        return self.name & self.tokens.has_child(titles & self.tokens.dep.isin(*IN_NAME))[self.mentions.head]

    @cached_property
    def sort(self) -> Ints:
        """A name's is put to the vote of its document, since the parser often mistakes a bare surname."""
        tokens, head = self.tokens, self.mentions.head
        human = tokens.lemma.isin(*english.MEN, *english.WOMEN, *english.PEOPLE)
        human |= tokens.lemma.where(lambda word: len(word) > 5 and word.endswith(english.PEOPLE_ENDINGS))
        by_noun = np.select(
            [human, tokens.lemma.isin(*english.ORGANIZATIONS), tokens.lemma.isin(*english.PLACES)],
            [Sort.PERSON, Sort.ORGANIZATION, Sort.PLACE],
        )[head]
        by_label = np.select([tokens.entity.isin(*labels) for labels in LABELS.values()], list(LABELS))[head]
        own = np.where((self.name & (by_label > 0)) | (by_label == Sort.QUANTITY), by_label, by_noun)
        full_name = (own == Sort.PERSON) & (self.mentions.name_end - self.mentions.start > 1)
        votes = np.zeros((self.size, len(Sort)))
        np.add.at(votes, (self.namesakes, own), (own > 0) * (1.0 + 3 * full_name))
        voted = np.where(self.name, votes.argmax(axis=1)[self.namesakes], own)
        person = np.isin(self.gender, (MASCULINE, FEMININE)) & self.natural_gender
        return np.where(self.pronoun, person | (self.mentions.form == Form.PARTICIPANT), voted)

    @cached_property
    def given_name(self) -> Codes:
        """The first word of a person's full name, which tells relatives apart; else zero."""
        first = self.mentions.name_start
        full = self.name & (self.mentions.name_end - first > 1)
        full &= self.tokens.entity.isin(*LABELS[Sort.PERSON])[first]
        plain = self.tokens.word.where(lambda word: word.isalpha() and len(word) > 2)
        plain &= ~self.tokens.lower.isin(*english.MEN, *english.WOMEN, *english.PEOPLE)
        # Only its first letters count, so that "Bill" may be "Billy".
        return self.tokens.lower.map(lambda word: word[:2]).codes[first] * (full & plain[first])

    @cached_property
    def host(self) -> Ints:
        """The mention that each stands in apposition to, or -1. The parser also calls lists appositions."""
        tokens, head = self.tokens, self.mentions.head
        host = self.at[tokens.head[head]]
        apposed = tokens.dep.isin("appos")[head] & (host >= 0) & ~self.mentions.listing
        apposed &= ~self.pronoun & ~self.pronoun[host] & (self.number == self.number[host])
        apposed &= (self.sort != Sort.QUANTITY) & (self.sort[host] != Sort.QUANTITY)
        titled = (self.sort == Sort.PERSON) & (self.sort[host] == Sort.PERSON)
        titled &= tokens.entity.ids[head] != tokens.entity.ids[head[host]]
        short = (self.acronym > 0) | (self.acronym[host] > 0)
        bracketed = tokens.word.isin("(", "[")[self.mentions.start - 1]
        fits = np.where(self.name & self.name[host], titled | (short & bracketed), self.name | ~self.bare)
        fits |= self.name[host] & self.description & (self.sort == Sort.PERSON)
        fits &= (self.sort == self.sort[host]) | (self.sort == 0) | (self.sort[host] == 0) | short
        return np.where(apposed & fits, host, -1)

    @cached_property
    def acronym(self) -> Codes:
        """The code of a name's letters if it is all in capitals; else zero."""
        letters = self.tokens.word.map(lambda word: word.replace(".", ""))
        short = letters.where(lambda word: word.isupper() and len(word) in ACRONYM_LETTERS)
        return letters.codes[self.key] * (short[self.key] & self.name)

    @cached_property
    def initials(self) -> Codes:
        """The code of a longer name's initials; else zero."""
        start, end = self.mentions.name_start, self.mentions.name_end
        long = np.flatnonzero(self.name & (end - start > 1))
        capitals = self.tokens.word.map(lambda word: word[0] * word[0].isupper()).take(slice(None))
        found = np.zeros(self.size, np.uint64)
        runs = zip(start[long].tolist(), end[long].tolist(), strict=True)
        found[long] = codes("".join(capitals[a:b]) for a, b in runs)
        return found

    @cached_property
    def quoted(self) -> Bools:
        tokens = self.tokens
        marks = np.concatenate([[0], np.cumsum(tokens.word.isin('"', "“", "”", "«", "»", "„"))])
        opening = np.flatnonzero(tokens.opens_block)[self.block - 1]
        return (marks[self.mentions.head] - marks[opening]) % 2 == 1

    @cached_property
    def speaker(self) -> Bools:
        tokens = self.tokens
        speech = tokens.lemma.isin(*english.SPEECH) | tokens.has_child(tokens.dep.isin("ccomp"))
        return self.subject & speech[tokens.head[self.mentions.head]] & ~self.quoted

    @cached_property
    def empty(self) -> Bools:
        """The "it" of "it is hard to say"."""
        tokens, head = self.tokens, self.mentions.head
        clause = tokens.has_child(tokens.dep.isin("ccomp", "xcomp", "csubj"))
        linking = tokens.has_child(tokens.dep.isin("acomp", "attr", "auxpass"))
        linking |= tokens.lemma.isin("seem", "appear", "take")
        return self.pronoun & (self.gender == NEUTER) & self.subject & (clause & linking)[tokens.head[head]]

    @cached_property
    def core_words(self) -> tuple[Ints, Ints]:
        """Each mention, beside each content word up to the end of its name or head."""
        return self._words(self.mentions.name_end)

    def _words(self, end: Ints) -> tuple[Ints, Ints]:
        head = self.mentions.head
        mention, token = ranges(np.maximum(self.mentions.start, head - REACH), np.minimum(end, head + REACH))
        return mention[self.content[token]], token[self.content[token]]

    @cached_property
    def bags(self) -> dict[str, csr_array]:
        """Mention by word, for several choices of its words."""
        tokens, mentions = self.tokens, self.mentions
        mention, token = self._words(mentions.end)
        core = token < mentions.name_end[mention]
        choices = {
            "all": np.ones(len(token), bool),
            "core": core & ~tokens.pos.isin("PRON")[token],
            "name": core & (token >= mentions.name_start[mention]),
            "proper": tokens.proper[token] & (token != mentions.head[mention]),
            "numbers": tokens.pos.isin("NUM")[token],
        }
        shape = self.size, len(tokens.lemma.names)
        return {
            name: incidence(mention[kept], tokens.lemma.ids[token[kept]], shape).sign()
            for name, kept in choices.items()
        }
