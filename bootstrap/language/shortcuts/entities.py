"""Decode spaCy's entity recogniser for all tokens at once, where spaCy tests every move at every token.

Its network sees the next token and, if an entity is open, that entity's first and last. So the move at each token
outside an entity can be chosen without the moves before it, and all entities can then grow side by side.
"""

from collections.abc import Sequence

import numpy as np
from spacy.pipeline import EntityRecognizer
from spacy.tokens import Doc, Span

from bootstrap.arrays import Floats, Ints


class EntityDecoder:
    def __init__(self, recogniser: EntityRecognizer) -> None:
        model, moves = recogniser.model, recogniser.moves
        self._encode, self._lower, self._upper = map(model.get_ref, ("tok2vec", "lower", "upper"))
        names = [moves.get_class_name(move) for move in range(moves.n_moves)]
        # A move Begins an entity, goes on In it, takes its Last token or its only (Unit) one, or stays Outside.
        self._kind = np.array(["" if name == "U-" else name[0] for name in names])
        self._label = np.array([name[2:] for name in names])

    def __call__(self, docs: Sequence[Doc]) -> None:
        shares = self._lower.predict(self._encode.predict(docs))
        opens = np.concatenate([doc.to_array("SENT_START") == 1 for doc in docs])
        firsts = np.cumsum([0, *map(len, docs)])
        opens[firsts[:-1]] = True
        goes_on = np.append(~opens[1:], False)  # no entity crosses a sentence's end

        tokens = np.arange(len(opens))
        valid = np.isin(self._kind, ("O", "U")) | ((self._kind == "B") & goes_on[:, None])
        moves = self._best(shares, valid, tokens, -1, -1)
        starts = np.flatnonzero(self._kind[moves] != "O")
        labels, ends = self._label[moves[starts]], starts + 1
        growing = np.flatnonzero(self._kind[moves[starts]] == "B")
        while len(growing):
            at = ends[growing]
            valid = (self._kind == "L") | ((self._kind == "I") & goes_on[at, None])
            valid &= self._label == labels[growing, None]
            ends[growing] += 1
            growing = growing[self._kind[self._best(shares, valid, at, starts[growing], at - 1)] == "I"]

        spans: list[list[Span]] = [[] for _ in docs]
        free = 0
        for start, end, label in zip(starts.tolist(), ends.tolist(), labels.tolist(), strict=True):
            if start >= free:  # otherwise an earlier entity has taken this token
                number = int(firsts.searchsorted(start, side="right")) - 1
                spans[number].append(Span(docs[number], start - firsts[number], end - firsts[number], label))
                free = end
        for doc, found in zip(docs, spans, strict=True):
            doc.set_ents(found)

    def _best(self, shares: Floats, valid: Floats, *seen: Ints | int) -> Ints:
        """`shares` is what each token adds to the hidden layer in each role. Its first row stands for none, -1."""
        pieces = sum(shares[tokens + 1, role] for role, tokens in enumerate(seen))
        hidden, _ = self._lower.ops.maxout(pieces + self._lower.get_param("b"))
        return np.where(valid, self._upper.predict(hidden), -np.inf).argmax(axis=1)
