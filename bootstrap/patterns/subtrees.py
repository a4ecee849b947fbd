"""Dependency subtrees under a verb, generalised by class: "[Attacker] kidnap mayor of [@place]"."""

from collections import defaultdict
from itertools import combinations, product

import numpy as np

from bootstrap.language.columns import Column
from bootstrap.language.contexts import Contexts
from bootstrap.language.predicates import OBJECT, SUBJECT, Predicates
from bootstrap.patterns.clauses import Clauses

MOST_NODES = 3  # below the verb
MOST_ROLES = 5  # of one verb; more are a parser's mistake, and their combinations are many


def find_subtrees(contexts: Contexts, classes: Column) -> Clauses:
    """`classes` gives each token the class of the mention that it heads, or the empty string."""
    tokens, links = contexts.tokens, Predicates.of(contexts)
    rows = np.flatnonzero((classes.where(bool) | tokens.pos.isin("NOUN"))[links.argument])
    below: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for governor, role, argument in zip(
        links.governor[rows].tolist(), links.role.take(rows), links.argument[rows].tolist(), strict=True
    ):
        below[governor].setdefault(role, argument)

    def word(token: int) -> str:
        return f"[{classes[token]}]" if classes[token] else tokens.lemma[token]

    def branches(role: str, token: int) -> list[tuple[str, int]]:
        """An argument alone, and with each of its own, beside the number of nodes."""
        own = word(token) if role in (SUBJECT, OBJECT) else f"{role} {word(token)}"
        deeper = below.get(token, {}).items()
        return [(own, 1), *((f"{own} {r} {word(t)}", 2) for r, t in deeper if r not in (SUBJECT, OBJECT))]

    texts, verbs = [], []
    for verb in np.intersect1d(links.governor[rows], np.flatnonzero(tokens.pos.isin("VERB"))).tolist():
        roles = sorted(below[verb], key=lambda role: (role != SUBJECT, role != OBJECT, role))[:MOST_ROLES]
        choices = {role: branches(role, below[verb][role]) for role in roles}
        for some in (some for size in range(MOST_NODES) for some in combinations(roles, size + 1)):
            for chosen in product(*map(choices.__getitem__, some)):
                if sum(nodes for _, nodes in chosen) <= MOST_NODES:
                    parts = [text for text, _ in chosen]
                    parts.insert(some[0] == SUBJECT, links.name[verb])
                    texts.append(" ".join(parts))
                    verbs.append(verb)
    at = np.array(verbs, int)
    return Clauses(Column.of(texts), at, tokens.document[at], len(tokens.documents))
