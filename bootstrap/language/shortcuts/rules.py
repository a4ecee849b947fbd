"""Run spaCy's attribute ruler and lemmatiser once for each word with its tags, and not at every token."""

from collections.abc import Sequence

import numpy as np
from spacy.pipeline import AttributeRuler, Lemmatizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

RULED: list[int | str] = ["TAG", "POS", "MORPH", "DEP", "LEMMA"]
MOST_KNOWN = 300_000

Row = tuple[int, ...]


class WordRules:
    def __init__(self, vocab: Vocab, pipes: Sequence[AttributeRuler | Lemmatizer]) -> None:
        self._vocab = vocab
        self._for_words = [_part(p, phrases=False) if isinstance(p, AttributeRuler) else p for p in pipes]
        parts = (_part(pipe, phrases=True) for pipe in pipes if isinstance(pipe, AttributeRuler))
        self._for_phrases = [ruler for ruler in parts if ruler.attrs]
        self._known: dict[Row, Row] = {}

    def __call__(self, docs: Sequence[Doc]) -> None:
        if len(self._known) > MOST_KNOWN:
            self._known.clear()
        tables = [list(map(tuple, doc.to_array(["ORTH", *RULED]).tolist())) for doc in docs]
        if new := list(dict.fromkeys(row for table in tables for row in table if row not in self._known)):
            words = Doc(self._vocab, [self._vocab.strings[row[0]] for row in new])
            _annotate(words, [row[1:] for row in new])
            for pipe in self._for_words:
                pipe(words)
            self._known.update(zip(new, map(tuple, words.to_array(RULED).tolist()), strict=True))
        for doc, table in zip(docs, tables, strict=True):
            _annotate(doc, [self._known[row] for row in table])
            for ruler in self._for_phrases:
                ruler(doc)


def _annotate(doc: Doc, rows: list[Row]) -> None:
    doc.from_array(RULED, np.array(rows, np.uint64))  # type: ignore[arg-type]


def _part(ruler: AttributeRuler, phrases: bool) -> AttributeRuler:
    """A ruler with only the rules that look at several tokens, or only the others."""
    part = AttributeRuler(ruler.vocab)
    for rule in ruler.patterns:
        if any(len(pattern) > 1 for pattern in rule["patterns"]) == phrases:  # type: ignore[union-attr]
            part.add_patterns([rule])
    return part
