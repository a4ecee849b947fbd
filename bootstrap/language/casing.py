"""Restore the case of text that has only one from word lists. In English, recasing.py then corrects it."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from itertools import pairwise
from math import inf

WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
INITIALS = re.compile(r"\b(?:[^\W\d_]\.){2,}|(?<=\w )[^\W\d_]\.(?= [A-Z])|\b[a-z]{1,3}(?=-\d)")
SENTENCE_START = re.compile(r'(?:^\W*|(?<![A-Z])[.?!]"? +"?)[^\W\d_]')
UNPRONOUNCEABLE = re.compile(r"^[^aeiouy]{3}|^[^aeiouy]+$")
# A word is capitalised if that spelling is so many times commoner or, beside a name, not so many times rarer.
NAME_RATIO = 3.0


class CaseRestorer:
    """`ranks` orders cased spellings by frequency; `common` holds lower-case words that are not names."""

    def __init__(self, ranks: Mapping[str, int], common: Container[str]) -> None:
        self.ranks = ranks
        self.common = common
        self._spell = lru_cache(maxsize=200_000)(self._spell_uncached)

    def restore(self, text: str, lower_case: bool) -> str:
        """Respell a text that was all in capitals, or all in `lower_case`. Its length does not change."""
        matches = list(WORD.finditer(text))
        words = [self._spell(match.group().lower(), lower_case) for match in matches]
        joined = [False] + [text[a.end() : b.start()].isspace() for a, b in pairwise(matches)]
        for i in range(1, len(words)):
            if joined[i] and words[i - 1].istitle() and self._may_be_name(words[i]):
                words[i] = words[i].title()
        for i in reversed(range(len(words) - 1)):
            if joined[i + 1] and words[i + 1].istitle() and self._may_be_name(words[i]):
                words[i] = words[i].title()

        letters = list(text)
        for match, word in zip(matches, words, strict=True):
            if match.start() > 1 and text[match.start() - 1] in "'’" and len(word) < 3:
                word = word.lower()
            if len(word) == len(match.group()):
                letters[match.start() : match.end()] = word
        return SENTENCE_START.sub(_capitals, INITIALS.sub(_capitals, "".join(letters)))

    def _may_be_name(self, word: str) -> bool:
        if not word.islower() or self.ranks.get(word, inf) < 1500:  # the commonest words are grammar
            return False
        if word not in self.ranks:
            return word.title() in self.ranks or word not in self.common
        return self.ranks.get(word.title(), inf) < NAME_RATIO * self.ranks[word]

    def _spell_uncached(self, word: str, lower_case: bool) -> str:
        known = [form for form in (word.title(), word.upper()) if form in self.ranks]
        capitalised = min(known, key=self.ranks.__getitem__, default=None)
        if word in self.ranks and word != "i":
            mostly_name = capitalised and NAME_RATIO * self.ranks[capitalised] < self.ranks[word]
            return capitalised if capitalised and mostly_name and len(word) > 2 and not lower_case else word
        if capitalised:
            return word if word.endswith("ly") and word in self.common and len(word) > 6 else capitalised
        stems = (word[:-cut] for cut in (1, 2, 3) if len(word) - cut > 4)
        if any(stem.title() in self.ranks and stem not in self.ranks for stem in stems):
            return word.title()  # Salvadoran, from Salvador
        if lower_case or word in self.common:
            return word
        is_acronym = len(word) <= 3 or (len(word) <= 5 and UNPRONOUNCEABLE.search(word))
        return word.upper() if is_acronym else word.title()


def _capitals(match: re.Match[str]) -> str:
    upper = match.group().upper()
    return upper if len(upper) == len(match.group()) else match.group()
