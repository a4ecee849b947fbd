"""Abbreviations that a document defines, as in "long terminal repeat (LTR)" (Schwartz and Hearst 2003)."""

import numpy as np

from bootstrap.arrays import Ints, locate
from bootstrap.language.mentions import Mentions
from bootstrap.language.runs import Runs
from bootstrap.language.tokens import Tokens

LONGEST_SHORT_FORM = 4  # tokens


def definitions(tokens: Tokens) -> tuple[Runs, Runs]:
    """The short forms, and the long form of each. Either may be the one in brackets."""
    pairs = []
    closers = np.append(np.flatnonzero(tokens.word.isin(")", "]", ";", ",")), tokens.size)
    for bracket in np.flatnonzero(tokens.word.isin("(", "[") & ~tokens.opens_block[:-1]).tolist():
        end = int(closers[np.searchsorted(closers, bracket)])
        if not 1 < end - bracket <= 10 or tokens.opens_block[bracket + 1 : end].any():
            continue
        inner = tokens.word.take(slice(bracket + 1, end))
        first = max(bracket - 14, int(tokens.sentence_first[tokens.sentence[bracket - 1]]))
        before = tokens.word.take(slice(first, bracket))
        if len(inner) <= LONGEST_SHORT_FORM and (start := _long_form("".join(inner), before)) is not None:
            pairs.append((bracket + 1, end, first + start, bracket))
        elif len(inner) > 1 and _long_form(before[-1], inner) == 0:
            pairs.append((bracket - 1, bracket, bracket + 1, end))
    short_start, short_end, long_start, long_end = np.array(pairs, int).reshape(-1, 4).T
    return (short_start, short_end), (long_start, long_end)


def long_forms(mentions: Mentions, short: Runs, long: Runs) -> Ints:
    """For each mention, the mention that spells it out in its document, or itself."""
    in_document = mentions.document * len(mentions.keys) + mentions.phrase
    defined, first = np.unique(in_document[mentions.at(*short)], return_index=True)
    found = locate(in_document, defined)
    meaning = np.arange(len(mentions))
    meaning[found >= 0] = mentions.at(*long)[first][found[found >= 0]]
    return meaning


def _long_form(short: str, words: list[str]) -> int | None:
    """The position of the first of the last few `words` that hold the letters of `short` in order."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    if not (2 <= len(letters) <= 10 and any(map(str.isupper, short))):
        return None
    places = [(w, i, letter) for w, word in enumerate(words) for i, letter in enumerate(word.lower())]
    for position, offset, letter in reversed(places):
        if letter == letters[-1] and (len(letters) > 1 or offset == 0):
            letters.pop()
            if not letters:
                form = words[position:]
                count = sum(word[0].isalnum() for word in form)
                fits = count <= min(len(short) + 5, 2 * len(short)) and len("".join(form)) > len(short) + 2
                return position if fits and not {"(", ")", ";"} & set(form) else None
    return None
