"""Subject-verb-object patterns, generalised by class: "[Attacker] detonate [Weapon]", "claim responsibility"."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Codes, Ints
from bootstrap.language.columns import Column, codes, incidence
from bootstrap.language.contexts import NONE, Contexts


@dataclass(frozen=True)
class Clauses:
    """One row for each match of a pattern. A passive clause is read as its active one."""

    pattern: Column
    verb: Ints
    document: Ints
    documents: int

    @cached_property
    def codes(self) -> Codes:
        return codes(self.pattern.names)

    @cached_property
    def matrix(self) -> csr_array:
        """Document by pattern."""
        return incidence(self.document, self.pattern.ids, (self.documents, len(self.pattern.names))).sign()


def find_clauses(contexts: Contexts, classes: Column) -> Clauses:
    """`classes` gives each token the class of the mention that it heads, or the empty string."""
    tokens = contexts.tokens
    argument, governor = contexts.argument, contexts.governor
    classed = classes.where(bool)
    telling = tokens.pos.isin("VERB")[governor] & (classed | tokens.pos.isin("NOUN"))[argument]
    subject, thing = np.full((2, tokens.size), NONE)
    acts = np.flatnonzero(telling & contexts.acts)[::-1]
    suffers = np.flatnonzero(telling & contexts.undergoes)[::-1]
    subject[governor[acts]], thing[governor[suffers]] = argument[acts], argument[suffers]

    def word(token: int) -> str:
        return "" if token == NONE else f"[{classes[token]}]" if classed[token] else tokens.lemma[token]

    texts, verbs = [], []
    for verb in np.flatnonzero((subject != NONE) | (thing != NONE)).tolist():
        left, middle, right = word(subject[verb]), tokens.lemma[verb], word(thing[verb])
        found = [f"{left} {middle}"] * bool(left) + [f"{middle} {right}"] * bool(right)
        found += [f"{left} {middle} {right}"] * bool(left and right)
        texts += found
        verbs += [verb] * len(found)
    at = np.array(verbs, int)
    return Clauses(Column.of(texts), at, tokens.document[at], len(tokens.documents))
