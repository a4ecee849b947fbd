"""Find words as a user types them, however the tokeniser cut them: "Co.", "joint-venture", "412-555-0100"."""

from collections.abc import Iterator
from functools import cached_property
from unicodedata import normalize

import numpy as np

from bootstrap.arrays import Ints, matching
from bootstrap.language.columns import Column
from bootstrap.language.letters import DASHES
from bootstrap.language.tokens import Tokens
from bootstrap.task.rules.building import compiled

LONGEST = 12  # tokens with no space between them


class Spellings:
    """Every token, and every run of tokens that has no space in it, as its document writes it."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        starts = [np.arange(tokens.size)]
        for length in range(1, LONGEST):
            starts.append(starts[-1][tokens.glued[starts[-1] + length]])
        start = np.concatenate(starts)
        end = start + np.repeat(np.arange(1, LONGEST + 1), list(map(len, starts)))
        order = np.argsort(start, kind="stable")
        self._start, self._end = start[order], end[order]
        places = (tokens.document[self._start], tokens.start[self._start], tokens.end[self._end - 1])
        texts = [document.text for document in tokens.documents]
        self._written = Column.of(
            texts[d][a:b] for d, a, b in zip(*(p.tolist() for p in places), strict=True)
        )

    def matching(self, expression: str) -> tuple[Ints, Ints]:
        pattern = compiled(expression)
        found = self._written.where(lambda text: pattern.fullmatch(normalize("NFC", text)))
        return self._start[found], self._end[found]

    def find(self, *phrases: str) -> Iterator[tuple[Ints, Ints]]:
        """Where each phrase that occurs stands, in any case."""
        for phrase in phrases:
            words = _folded(phrase).split()
            if not words or not all(word in self._rows for word in words):
                continue
            first, *rest = (self._rows[word] for word in words)
            start, end = self._start[first], self._end[first]
            for following in rest:
                within = ~self.tokens.opens_block[end]
                before, after = matching(end[within], self._start[following])
                start, end = start[within][before], self._end[following[after]]
            yield start, end

    @cached_property
    def _rows(self) -> dict[str, Ints]:
        folded = self._written.map(_folded)
        rows = np.split(np.argsort(folded.ids, kind="stable"), np.cumsum(np.bincount(folded.ids))[:-1])
        return dict(zip(folded.names, rows, strict=False))


def _folded(text: str) -> str:
    return normalize("NFC", text.translate(DASHES)).lower()
