"""A slot's own name says how to find its fillers: a "seller" sells, and a "Speaker:" line names the speaker."""

import re

import numpy as np

from bootstrap.arrays import Bools
from bootstrap.language.contexts import Relation
from bootstrap.language.index import Index

AGENT = re.compile(r"(\w{3,}?)(?:er|or|ant)s?")
PATIENT = re.compile(r"(\w{3,}?)(?:ed|ee)s?")


def named_for(index: Index, slot: str) -> Bools:
    """The nouns that the text itself calls by the slot's name, or that do or undergo what it is named after."""
    tokens, contexts = index.tokens, index.contexts
    name = re.split(r"[\W_]+", slot.strip().lower())[-1]
    linked = tokens.lemma.isin(name)[contexts.governor] & (contexts.relation == Relation.APPOSITION)
    for ending, role in ((AGENT, contexts.acts), (PATIENT, contexts.undergoes)):
        if made := ending.fullmatch(name):
            verbs = tokens.lemma.isin(made[1], made[1] + "e", made[1][:-1]) & tokens.pos.isin("VERB")
            linked |= verbs[contexts.governor] & role
    found = np.zeros(tokens.size, bool)
    found[contexts.argument[linked]] = True

    block = np.cumsum(tokens.opens_block[:-1])
    captions = np.flatnonzero(
        tokens.lower.isin(name) & tokens.opens_block[:-1] & np.roll(tokens.word.isin(":"), -1)
    )
    return found | np.isin(block, block[captions])
