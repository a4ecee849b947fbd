"""Verbs and their arguments. A passive clause is read as its active one."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Ints
from bootstrap.language.columns import Column
from bootstrap.language.contexts import NONE, Contexts, Relation

SUBJECT, OBJECT = "subject", "object"


@dataclass(frozen=True)
class Predicates:
    """`governor`, `role` and `argument` have a row for each link, by governor. A noun may govern too."""

    name: Column  # each token's lemma, with a verb's particle: "step down"
    governor: Ints
    role: Column  # SUBJECT, OBJECT or a preposition
    argument: Ints

    @classmethod
    def of(cls, contexts: Contexts) -> "Predicates":
        tokens, relation, marker = contexts.tokens, contexts.relation, contexts.marker
        words = len(tokens.lower.names)
        role = np.select([contexts.acts, marker == NONE], [words, words + 1], tokens.lower.ids[marker])
        rows = np.flatnonzero(relation <= Relation.MARKED)
        rows = rows[np.argsort(contexts.governor[rows], kind="stable")]

        particles = np.flatnonzero(tokens.dep.isin("prt") & tokens.word.where(str.isalpha))
        verbs = tokens.head[particles]
        phrasal = Column.of(
            map(" ".join, zip(tokens.lemma.take(verbs), tokens.lower.take(particles), strict=True))
        )
        name = tokens.lemma.ids.copy()
        name[verbs] = len(tokens.lemma.names) + phrasal.ids
        return cls(
            Column(name, [*tokens.lemma.names, *phrasal.names]),
            contexts.governor[rows],
            Column(role[rows], [*tokens.lower.names, SUBJECT, OBJECT]),
            contexts.argument[rows],
        )
