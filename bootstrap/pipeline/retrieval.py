"""Find the documents that some keywords ask for. No parse is needed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.language.general import stems
from bootstrap.patterns import qdie
from bootstrap.relevance.words import split


class Retriever:
    """Words match by their stems."""

    def __init__(self, texts: Sequence[str], queries: Sequence[str], language: str) -> None:
        self._language = language
        wanted = {stem for query in queries for stem in self._stems(query)}
        self._counts = {stem: np.zeros(len(texts)) for stem in wanted}
        self._lengths = np.zeros(len(texts))
        stem_of: dict[str, str] = {}
        for row, text in enumerate(texts):
            words = Counter(split(text))
            new = [word for word in words if word not in stem_of]
            stem_of.update(zip(new, stems(new, language), strict=True))
            self._lengths[row] = words.total()
            for word in words:
                if stem_of[word] in wanted:
                    self._counts[stem_of[word]][row] += words[word]

    def scores(self, query: str) -> Floats:
        """For one of the queries: zero where a document is not retrieved."""
        columns = [self._counts[stem] for stem in dict.fromkeys(self._stems(query))]
        return qdie.retrieve(np.reshape(columns, (-1, len(self._lengths))).T, self._lengths)

    def absent(self, query: str) -> list[str]:
        """The query's words that no document has."""
        pairs = zip(split(query), self._stems(query), strict=True)
        return [word for word, stem in pairs if not self._counts[stem].any()]

    def _stems(self, query: str) -> list[str]:
        return stems(split(query), self._language)


def word_starts(words: Iterable[str]) -> re.Pattern[str]:
    """Finds these words and, with no parse, most that are made from them."""
    stems = sorted({re.escape(word.lower().removesuffix("e") or word) for word in words})
    return re.compile(rf"\b(?:{'|'.join(stems)})" if stems else "(?!)", re.IGNORECASE)
