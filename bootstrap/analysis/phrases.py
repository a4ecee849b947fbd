"""Find a phrase in the full-text index, however it is spelled.

As for seeds, only the letters count, and not where they are cut into words. The index says which cuts the
corpus has: "car bomb" may be there as "car-bombs" and as "carbomb".
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise, takewhile

from bootstrap.analysis.matches import Match, Matches
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.language.letters import singular
from bootstrap.language.terms import ACRONYM, PAUSE, TOKEN, extents, term
from bootstrap.store.fulltext import STRIDE, FullText
from bootstrap.store.snapshot import Snapshot

LONGEST = 300  # characters

Spelling = tuple[str, ...]  # terms


@dataclass(frozen=True)
class _Phrase:
    front: str  # the letters of all tokens but the last
    last: str  # the last token's term
    pauses: frozenset[int]  # after how many letters it has a stop or a dash, which the text may then have too

    @classmethod
    def of(cls, query: str) -> "_Phrase":
        if len(query) > LONGEST:
            raise BootstrapError(f"The query has {len(query):,} characters. Give at most {LONGEST}.")
        tokens = [(n, token) for n, token in enumerate(TOKEN.finditer(query)) if term(token[0]) != PAUSE]
        if not tokens:
            raise BootstrapError(f"{query!r} has nothing to look for. Give a word, a class or a pattern.")
        front, pauses = "", set()
        for (number, token), (next_number, following) in pairwise(tokens):
            front += term(token[0]).removesuffix(ACRONYM)
            gap = query[token.end() : following.start()]
            if next_number > number + 1 and front[-1].isdigit() and following[0][0].isdigit():
                front += PAUSE  # "1-5" is not "15"
            elif gap.strip() or gap.count("\n") > 1:
                pauses.add(len(front))
        _, last = tokens[-1]
        return cls(front, term(last[0]), frozenset(pauses))

    def spellings(self, index: FullText) -> set[Spelling]:
        """Where capitals hide whether the last word is a plural, the corpus decides."""
        typed = self.last.removesuffix(ACRONYM)
        if typed != self.last and index.has([self.last]):
            return set(self._cuts(index, self.front + typed, inflected=False))
        return {
            *self._cuts(index, self.front + typed, inflected=False),
            *self._cuts(index, self.front + singular(typed), inflected=True),
        }

    def _cuts(self, index: FullText, letters: str, inflected: bool) -> Iterator[Spelling]:
        """Each way of cutting the letters into terms that the corpus has. A cut that it lacks is not pursued."""
        unfinished: list[tuple[int, Spelling]] = [(0, ())]
        while unfinished:
            done, terms = unfinished.pop()
            rest = letters[done:]
            lasts = _inflections(rest) if inflected else _cases(rest)
            yield from ((*terms, last) for last in lasts if index.has((*terms, last)))
            fronts = takewhile(index.has_prefix, accumulate(rest[:-1]))
            steps = [(done + len(front), one) for front in fronts for one in _cases(front)]
            if done in self.pauses and terms[-1] != PAUSE:
                steps.append((done, PAUSE))
            unfinished += [(reached, (*terms, one)) for reached, one in steps if index.has((*terms, one))]


def _cases(letters: str) -> list[str]:
    return [letters] if singular(letters) == letters else [letters, letters + ACRONYM]


def _inflections(stem: str) -> list[str]:
    return [form for form in (stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies") if singular(form) == stem]


def find_phrase(corpus: Snapshot, query: str) -> Matches:
    """One word may be in millions of places, so those are counted by the index, and read only to be shown."""
    index = corpus.full_text
    spellings = sorted(_Phrase.of(query).spellings(index), key=len)
    words = [word for word, *more in spellings if not more]
    lengths: dict[int, int] = {}  # in tokens, of the longest match of several at each place
    others: set[int] = set()  # those of its places where none of the words matches too
    for spelling in spellings[len(words) :]:
        places = index.places(spelling)
        lengths |= dict.fromkeys(places, len(spelling))
        if spelling[0] not in words:
            others |= places

    def found() -> Iterator[tuple[Document, Iterator[Match]]]:
        in_order = heapq.merge(sorted(others), *map(index.each_place, words))
        for position, places in groupby(in_order, lambda place: place // STRIDE):
            document = corpus.at(position)
            runs = [(place % STRIDE, place % STRIDE + lengths.get(place, 1)) for place in places]
            yield document, ((*extent, None, None) for extent in extents(document.text, runs))

    return Matches(len(others) + sum(map(index.count, words)), index.documents(spellings), found())
