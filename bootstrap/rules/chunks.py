"""The phrases that rules can name with no seeds: the built-in classes, and the parser's groups."""

import numpy as np

from bootstrap.arrays import Bools
from bootstrap.language.runs import Runs
from bootstrap.language.tokens import Tokens
from bootstrap.language.values import built_in_spans
from bootstrap.task.spec import BUILT_IN_CLASSES

MODIFIERS = ("compound", "amod", "flat", "flat:name")
SPECIFIERS = ("det", "predet", "nummod", "quantmod", "poss", "nmod:poss")
AUXILIARIES = ("aux", "auxpass", "aux:pass", "neg", "prt", "compound:prt")
DEEPEST = 6  # modifiers of modifiers
FARTHEST = 10  # tokens between a word and one that belongs to its group


def built_in(tokens: Tokens, language: str) -> dict[str, Runs]:
    start, end, label = built_in_spans(tokens, language)
    return {name: (start[label == at], end[label == at]) for at, name in enumerate(BUILT_IN_CLASSES)}


def chunks(tokens: Tokens, name: str) -> Runs:
    if name == "@entity":
        return tokens.entities
    if name == "@name":
        return _names(tokens)
    dep, ahead = tokens.dep, tokens.head > np.arange(tokens.size)
    if name == "@verb_group":
        joined = dep.isin(*AUXILIARIES) & (ahead | (tokens.head == np.arange(tokens.size) - 1))
        return _groups(tokens, joined, tokens.pos.isin("VERB", "AUX") & ~joined)
    joined = dep.isin(*MODIFIERS) | (
        ahead & (dep.isin("nmod") | tokens.glued[1:]) & ~dep.isin("punct", "poss")
    )
    joined &= ~tokens.word.isin("$", "(", '"', "“")
    if name == "@noun":
        return _groups(tokens, joined, tokens.nominal & ~tokens.pos.isin("PRON"))
    joined |= dep.isin(*SPECIFIERS)
    return _groups(tokens, joined, tokens.nominal & ~joined)


def _names(tokens: Tokens) -> Runs:
    """Runs of capitalised words, with any hyphen or ampersand between two of them."""
    proper = tokens.proper
    link = tokens.word.isin("&") | (tokens.word.isin("-") & tokens.glued[:-1] & tokens.glued[1:])
    edged = np.concatenate([[False], proper, [False]])
    within = ~tokens.opens_block
    inside = proper | (link & edged[:-2] & edged[2:] & within[:-1] & within[1:])
    goes_on = np.append(False, inside) & np.append(inside, False) & within
    return np.flatnonzero(inside & ~goes_on[:-1]), np.flatnonzero(inside & ~goes_on[1:]) + 1


def _groups(tokens: Tokens, joined: Bools, leads: Bools) -> Runs:
    """Each leading word, with the words that are joined to it and to those."""
    first, last = np.arange(tokens.size), np.arange(tokens.size)
    members = np.flatnonzero(joined & (np.abs(tokens.head - first) <= FARTHEST))
    for _ in range(DEEPEST):
        np.minimum.at(first, tokens.head[members], first[members])
        np.maximum.at(last, tokens.head[members], last[members])
    return first[leads], last[leads] + 1
