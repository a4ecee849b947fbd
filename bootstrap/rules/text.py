"""All that rules can ask of a text and that no rule changes. Each part is made when it is first needed."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from bootstrap.arrays import Bools, Ints, covered
from bootstrap.language.columns import Column
from bootstrap.language.contexts import Contexts
from bootstrap.language.tokens import Tokens
from bootstrap.rules import chunks
from bootstrap.rules.phrases import Phrases
from bootstrap.rules.spellings import Spellings
from bootstrap.task.rules.building import compiled
from bootstrap.task.rules.syntax import CHUNKS, NOTHING, Test

SUFFIX = 3  # letters


class Text:
    """Past the end of a line, and above the root, lies the token `tokens.size`, whose values are all empty."""

    def __init__(self, tokens: Tokens, language: str) -> None:
        self.tokens, self._language = tokens, language
        self.column, self.phrases = cache(self._column), cache(self._phrases)
        self._positions = cache(lambda name: {value: at for at, value in enumerate(self.column(name).names)})

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.tokens)

    @cached_property
    def contexts(self) -> Contexts:
        return Contexts(self.tokens)

    @cached_property
    def singles(self) -> Phrases:
        every = np.arange(self.tokens.size)
        return Phrases(every, every + 1, every)

    def walk(self, at: Ints, moves: Sequence[str]) -> Ints:
        for move in moves:
            at = self._moves[move][at]
        return at

    def wanted(self, test: Test) -> Bools:
        """For each of the names in its attribute's column, whether the test lists it."""
        positions = self._positions(test.attribute)
        if test.expression:
            pattern = compiled(test.expression)
            return np.array([bool(name and pattern.fullmatch(name)) for name in positions])
        wanted = np.zeros(len(positions), bool)
        wanted[[positions[value] for value in test.values if value in positions]] = True
        return wanted

    @cached_property
    def _moves(self) -> dict[str, Ints]:
        tokens, every = self.tokens, np.arange(self.tokens.size)
        moves = {
            "before": (tokens.opens_block[:-1], every - 1),
            "after": (tokens.opens_block[1:], every + 1),
            "head": (tokens.head == every, tokens.head),
        }
        return {
            name: np.append(np.where(ends, tokens.size, to), tokens.size)
            for name, (ends, to) in moves.items()
        }

    @cached_property
    def _built_in(self) -> dict[str, tuple[Ints, Ints]]:
        return chunks.built_in(self.tokens, self._language)

    def _phrases(self, name: str) -> Phrases:
        runs = chunks.chunks(self.tokens, name) if name in CHUNKS else self._built_in[name]
        return Phrases.of(self.tokens, runs)

    def _column(self, attribute: str) -> Column:
        column = self._values(attribute).map(lambda value: value or NOTHING)
        return Column(np.append(column.ids, np.int32(len(column.names))), [*column.names, ""])

    def _values(self, attribute: str) -> Column:
        tokens = self.tokens
        match attribute:
            case "suffix":
                return tokens.lower.map(lambda word: word[-SUFFIX:])
            case "case":
                return tokens.word.map(_case)
            case "line":
                opening = np.maximum.accumulate(np.arange(tokens.size) * tokens.opens_block[:-1])
                return Column(tokens.lower.ids[opening], tokens.lower.names)
            case "role":
                first, pattern = self.contexts.first_link, self.contexts.pattern
                ids = np.where(
                    first[:-1] < first[1:], np.append(pattern.ids, 0)[first[:-1]], len(pattern.names)
                )
                return Column(ids, [*pattern.names, ""])
            case "chunk":
                noun, verb = (
                    covered(tokens.size, *self.phrases(f"@{k}_group").runs) for k in ("noun", "verb")
                )
                return Column(np.select([noun, verb], [0, 1], 2), ["noun", "verb", ""])
        column: Column = getattr(tokens, attribute)
        return column


def _case(word: str) -> str:
    if word[0].isdigit():
        return "digit"
    if not any(map(str.isalnum, word)):
        return "mark"
    if word.istitle():
        return "title"
    return "upper" if word.isupper() else "lower" if word == word.lower() else "mixed"
