"""The extraction patterns that each noun stands in, after AutoSlog: "<subject> was kidnapped", "attack on <noun>".

A pattern is its text. Both spaCy's English relations and Universal Dependencies are read.
"""

from enum import IntEnum

import numpy as np

from bootstrap.arrays import Bools, Ints, number, roots
from bootstrap.language.columns import Column, codes, incidence
from bootstrap.language.tokens import Tokens


class Relation(IntEnum):
    SUBJECT = 0
    PASSIVE_SUBJECT = 1
    OBJECT = 2
    MARKED = 3  # by a preposition
    OWNER = 4
    MODIFIER = 5
    APPOSITION = 6
    DESCRIBED = 7  # by an adjective


FORMS = {
    Relation.SUBJECT: "<subject> {governor}",
    Relation.PASSIVE_SUBJECT: "<subject> was {governor}",
    Relation.OBJECT: "{governor} <object>",
    Relation.MARKED: "{governor} {marker} <noun>",
    Relation.OWNER: "<noun>'s {governor}",
    Relation.MODIFIER: "<noun> {governor}",
    Relation.APPOSITION: "{governor}, <noun>",
    Relation.DESCRIBED: "{governor} <noun>",
}
NONE = -1


class Contexts:
    """One row for each link from an argument to its governor. Conjuncts share their links."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.leader = _leaders(tokens)
        argument, relation, marker, governor = _links(tokens)
        followers = np.flatnonzero(self.leader != np.arange(tokens.size))
        shared = np.flatnonzero(relation < Relation.APPOSITION)
        links = incidence(argument[shared], shared, (tokens.size, len(argument)))[
            self.leader[followers]
        ].tocoo()
        rows = np.concatenate([np.arange(len(argument)), links.col])
        self.argument = np.concatenate([argument, followers[links.row]])
        order = np.lexsort((relation[rows], self.argument))
        self.argument, rows = self.argument[order], rows[order]
        self.relation, self.marker, self.governor = relation[rows], marker[rows], governor[rows]

        self._by_agent = (self.marker != NONE) & tokens.dep.isin("agent")[self.marker]
        # Whether the argument does what its verb says, or has it done to it, in either voice.
        self.acts = (self.relation == Relation.SUBJECT) | self._by_agent
        self.undergoes = np.isin(self.relation, (Relation.OBJECT, Relation.PASSIVE_SUBJECT))
        self.pattern = self._name()
        self.matrix = incidence(
            self.argument, self.pattern.ids, (tokens.size, len(self.pattern.names))
        ).sign()
        self.codes = codes(self.pattern.names)
        self.first_link = np.searchsorted(self.argument, np.arange(tokens.size + 1))

    def links(self, token: int) -> range:
        """The token's links, the most telling first."""
        return range(self.first_link[token], self.first_link[token + 1])

    def _name(self) -> Column:
        tokens = self.tokens
        participle = tokens.morph.where(lambda morph: "VerbForm=Part" in morph and "Tense=Past" in morph)
        as_spelled = (self.relation == Relation.PASSIVE_SUBJECT) | self._by_agent
        as_spelled |= (
            np.isin(self.relation, (Relation.MODIFIER, Relation.DESCRIBED)) & participle[self.governor]
        )
        words = [*tokens.lemma.names, *tokens.lower.names, ""]
        spelled = tokens.lower.ids + len(tokens.lemma.names)
        governor = np.where(as_spelled, spelled[self.governor], tokens.lemma.ids[self.governor]).astype(
            np.int64
        )
        marker = np.where(self.marker == NONE, len(words) - 1, spelled[self.marker])
        kinds = number((governor * len(words) + marker) * len(Relation) + self.relation)
        first = np.unique(kinds, return_index=True)[1]
        parts = zip(
            self.relation[first].tolist(), governor[first].tolist(), marker[first].tolist(), strict=True
        )
        texts = Column.of(FORMS[r].format(governor=words[g], marker=words[m]) for r, g, m in parts)
        return Column(texts.ids[kinds], texts.names)


def _leaders(tokens: Tokens) -> Ints:
    """For a noun in a list, an apposition or a name, the noun that carries the link for all."""
    follows = tokens.dep.isin("conj", "appos", "flat") & tokens.nominal & tokens.nominal[tokens.head]
    return roots(np.where(follows, tokens.head, np.arange(tokens.size)))


def _child(tokens: Tokens, *relations: str) -> Ints:
    """Each token's first child in one of these relations."""
    child = np.full(tokens.size, NONE)
    found = np.flatnonzero(tokens.dep.isin(*relations))[::-1]
    child[tokens.head[found]] = found
    return child


def _subjects(tokens: Tokens) -> Ints:
    """Each verb's subject, which a verb that has none takes from the clause or the noun above it."""
    head, dep = tokens.head, tokens.dep
    subject = _child(tokens, "nsubj", "nsubjpass", "nsubj:pass")
    relative = tokens.morph.where(lambda morph: "Rel" in morph) | tokens.tag.isin("WP", "WDT")
    open_place = (subject == NONE) | relative[subject]
    on_noun = dep.isin("relcl", "acl", "acl:relcl") & open_place
    subject = np.where(on_noun, head, subject)
    borrows = dep.isin("conj", "xcomp", "advcl", "pcomp") & tokens.pos.isin("VERB")
    lender = np.where(dep.isin("pcomp"), head[head], head)
    for _ in range(3):
        subject = np.where(borrows & (subject == NONE), subject[lender], subject)
    return subject


def _links(tokens: Tokens) -> tuple[Ints, Ints, Ints, Ints]:
    head, dep, every = tokens.head, tokens.dep, np.arange(tokens.size)
    none = np.full(tokens.size, NONE)
    subject, case = _subjects(tokens), _child(tokens, "case")
    has_object = _child(tokens, "dobj", "obj") != NONE
    bare_participle = tokens.tag.isin("VBN") & (_child(tokens, "aux", "nsubj") == NONE) & ~has_object
    passive = (_child(tokens, "auxpass", "aux:pass", "agent", "nsubjpass") != NONE) | bare_participle
    marked = dep.isin("obl", "nmod", "obl:agent", "obl:arg") & (case != NONE)
    hyphened = dep.isin("npadvmod") & tokens.glued[1:]

    kinds: list[tuple[Bools, Ints, Ints | Relation, Ints, Ints]] = [
        (
            subject != NONE,
            subject,
            np.where(passive, Relation.PASSIVE_SUBJECT, Relation.SUBJECT),
            none,
            every,
        ),
        (dep.isin("dobj", "obj", "attr", "oprd"), every, Relation.OBJECT, none, head),
        (dep.isin("pobj"), every, Relation.MARKED, head, head[head]),
        (marked, every, Relation.MARKED, case, head),
        (dep.isin("poss", "nmod:poss"), every, Relation.OWNER, none, head),
        ((dep.isin("compound", "nmod") & ~marked) | hyphened, every, Relation.MODIFIER, none, head),
        (dep.isin("appos"), every, Relation.APPOSITION, none, head),
        (dep.isin("appos"), head, Relation.APPOSITION, none, every),
        (dep.isin("amod"), head, Relation.DESCRIBED, none, every),
    ]
    wordy = tokens.word.where(lambda word: word[0].isalpha())
    tables = [np.stack(np.broadcast_arrays(*parts))[:, found] for found, *parts in kinds]
    argument, relation, marker, governor = np.hstack(tables)
    keep = wordy[governor] & ~tokens.pos.isin("AUX")[governor] & (argument != governor)
    return argument[keep], relation[keep], marker[keep], governor[keep]
