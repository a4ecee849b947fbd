"""Choose each word's case from its context, by a small network over the encoder's vectors and the word lists.

The encoder ignores case, so the vectors that serve here are also those that the parse keeps.
`python -m benchmarks.casing` fits the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from math import log
from operator import add
from pathlib import Path

import numpy as np
from scipy.special import log_softmax

from bootstrap.arrays import Array, Floats
from bootstrap.language import parse
from bootstrap.language.casing import UNPRONOUNCEABLE, CaseRestorer
from bootstrap.language.models import EncoderFiles
from bootstrap.language.shortcuts.products import product
from bootstrap.language.words import Word

WEIGHTS = Path(__file__).with_name("recasing.npz")
CASES = (str.lower, str.title, str.upper)
MARKS = (".", "?!", '"“', "([", ")]", ",", ":;", "-")
SPELLING_REACH, VECTOR_REACH = 2, 1  # tokens on each side
# Added to each case's log odds: in a new domain, capitals are missed more than invented.
FAVOUR = (0.0, 0.4, 0.4)


def has_case(word: str) -> bool:
    return word.lower() != word.upper()


def case_of(word: str) -> int:
    """The position in CASES of the nearest one to this spelling."""
    capitals = sum(map(str.isupper, word))
    return 2 if capitals > max(1, sum(map(str.islower, word))) else min(capitals, 1)


class Clues:
    """Describes each token by what the word lists say of it and its neighbours, and by its vectors."""

    def __init__(self, restorer: CaseRestorer) -> None:
        self._restorer = restorer
        self._of_word = lru_cache(maxsize=100_000)(self._of_word_uncached)

    def __call__(self, words: Sequence[Word], vectors: Floats) -> Floats:
        spellings = np.array([self._of_word(word.spelling) for word in words])
        own = np.column_stack([spellings, [word.flags & parse.BLOCK_START > 0 for word in words]])
        return np.hstack([*_around(own, SPELLING_REACH), *_around(vectors, VECTOR_REACH)], dtype=np.float32)

    def _of_word_uncached(self, guess: str) -> Floats:
        word, ranks = guess.lower(), self._restorer.ranks
        places = [ranks.get(case(word), 0) for case in CASES]
        return np.array(
            [
                *(case_of(guess) == case for case in (1, 2)),
                *(place > 0 for place in places),
                *(place and log(len(ranks) / place) / 2 for place in places),
                word in self._restorer.common,
                word.isalpha(),
                any(map(str.isdigit, word)),
                bool(UNPRONOUNCEABLE.search(word)),
                1 / len(word),
                *(word in marks for marks in MARKS),
            ],
            np.float32,
        )


@dataclass(frozen=True)
class CaseNetwork:
    encoder: Array  # the digest of the one whose vectors it knows
    hidden: Floats  # unit by clue
    hidden_bias: Floats
    before: Floats  # case by unit: what the case of the word before adds
    output: Floats  # case by unit
    output_bias: Floats

    @classmethod
    def load(cls, encoder: EncoderFiles) -> "CaseNetwork | None":
        """None for any encoder but the one that the weights were fitted to."""
        with np.load(WEIGHTS) as saved:
            weights = {name: saved[name].astype(np.float32) for name in saved}
        return cls(**weights) if np.array_equal(weights["encoder"], digest(encoder)) else None

    def save(self, file: Path) -> None:
        np.savez(file, **{name: array.astype(np.float16) for name, array in vars(self).items()})

    def cases(self, words: Sequence[Word], clues: Floats) -> list[int]:
        """The likeliest run of cases, given that each word's depends on that of the word before."""
        units = product(clues, self.hidden) + self.hidden_bias
        chances = (product(np.maximum(units + shift, 0), self.output) for shift in self.before)
        scores = log_softmax(np.stack(list(chances), axis=1) + self.output_bias + FAVOUR, axis=2)
        scores[[not has_case(word.spelling) for word in words]] = (0, -np.inf, -np.inf)
        return _best_path(scores)

    def respell(self, words: Sequence[Word], clues: Floats) -> list[Word]:
        """Words whose case was the writer's own keep it."""
        return [
            word._replace(spelling=_spelled(word.spelling, case)) if word.flags & parse.RECASED else word
            for word, case in zip(words, self.cases(words, clues), strict=True)
        ]


def digest(encoder: EncoderFiles) -> Array:
    return np.frombuffer(sha256(encoder.graph.read_bytes()).digest(), np.uint8)


def _spelled(word: str, case: int) -> str:
    ordinal = CASES[case] is str.title and word[0].isdigit()  # as in "13th Floor"
    return word.lower() if ordinal else CASES[case](word)


def _around(rows: Floats, reach: int) -> list[Floats]:
    padded = np.pad(rows, ((reach, reach), (0, 0)))
    return [padded[shift : shift + len(rows)] for shift in range(2 * reach + 1)]


def _best_path(scores: Floats) -> list[int]:
    """Viterbi's algorithm, for scores by word, case before and case. Lists are quicker than arrays of three."""
    totals, pointers = [0.0, -np.inf, -np.inf], []
    for word in scores.transpose(0, 2, 1).tolist():
        ways = [list(map(add, totals, steps)) for steps in word]
        totals = list(map(max, ways))
        pointers.append(list(map(list.index, ways, totals)))
    path = [totals.index(max(totals))]
    for back in reversed(pointers[1:]):
        path.append(back[path[-1]])
    return path[::-1]
