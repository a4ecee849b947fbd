"""Some of a corpus's documents as tokens of their own, without parsing them again."""

import numpy as np

from bootstrap.arrays import Ints
from bootstrap.language import parse
from bootstrap.language.columns import Column
from bootstrap.language.parse import Parse
from bootstrap.language.tokens import Tokens


def subset(tokens: Tokens, documents: Ints) -> Tokens:
    return Tokens([tokens.documents[row] for row in documents], [_parse(tokens, row) for row in documents])


def _parse(tokens: Tokens, document: int) -> Parse:
    rows = slice(*tokens.first[document : document + 2])
    words = Column.of(word for name in parse.WORD_COLUMNS for word in getattr(tokens, name).take(rows))
    flags = (
        parse.SENTENCE_START * tokens.opens_sentence[rows]
        | parse.BLOCK_START * tokens.opens_block[rows]
        | parse.ENTITY_START * tokens.opens_entity[rows]
        | parse.STOP_WORD * tokens.stop_word[rows]
        | parse.RECASED * tokens.recased[rows]
    )
    return Parse(
        parse.packed(words.names),
        words.ids.reshape(len(parse.WORD_COLUMNS), -1).T,
        np.column_stack([tokens.start[rows], tokens.end[rows], tokens.head[rows] - rows.start, flags]),
        tokens.vectors(rows),
        np.ones(len(flags), np.float32),
    )
