"""The one feature extractor: what every sequence tagger may know of a token. All of it lies in its document."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Array, Bools, Codes, Floats, Ints, locate, number, ranges
from bootstrap.evidence import Marks
from bootstrap.language.columns import average, combine
from bootstrap.language.index import Index
from bootstrap.tagging.chain import Chains, states_of

NEIGHBOUR_AXES = 48
LONG_FORM_AXES = 64
ECHO_AXES, ECHO_NEIGHBOUR_AXES = 96, 32  # of the same word's other uses in its document
FARTHEST_IN_BLOCK = 6


@dataclass(frozen=True)
class Sample:
    """Whole chains of tokens with their features. Every array has a row for each token."""

    facts: Mapping[str, Codes]  # its value for each feature that has names for values, such as "word +1"
    vectors: Floats
    opinions: Floats  # see `opinions.py`
    starts: Bools  # of chains

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Array) -> "Sample":
        facts = {name: values[rows] for name, values in self.facts.items()}
        return replace(
            self,
            facts=facts,
            vectors=self.vectors[rows],
            opinions=self.opinions[rows],
            starts=self.starts[rows],
        )

    @cached_property
    def chains(self) -> Chains:
        return Chains(self.starts)

    def vocabulary(self, least: float, most: int) -> Codes:
        """The commonest facts that occur at least so often, sorted."""
        found, counts = np.unique(self._table, return_counts=True)
        commonest = np.sort(np.argsort(-counts, kind="stable")[:most])
        return found[commonest[counts[commonest] >= least]]

    def matrix(self, vocabulary: Codes) -> csr_array:
        """Token by fact: one where it holds."""
        columns = locate(self._table, vocabulary).T
        known = columns >= 0
        ends = np.append(0, np.cumsum(known.sum(axis=1)))
        parts = np.ones(ends[-1], np.float32), columns[known].astype(np.int32), ends.astype(np.int32)
        return csr_array(parts, shape=(len(self), len(vocabulary)))

    @cached_property
    def _table(self) -> Codes:
        return np.stack(list(self.facts.values()))


class Extractor:
    """Describes any tokens of one index, so that a large one can be taken a piece at a time."""

    def __init__(self, index: Index) -> None:
        self.index = index
        tokens, mentions, vectors = index.tokens, index.mentions, index.vectors

        def places(rows: Ints, label: Array) -> Ints:
            """Each token's place in one of these mentions, with the mention's label."""
            rows = index.apart(rows, index.wholeness[rows])
            marks = Marks(mentions.start[rows], mentions.end[rows], label[rows].astype(int), rows)
            return states_of(marks, tokens.size)

        in_entity = places(np.flatnonzero(index.entity), np.zeros(len(mentions)))
        gap = 4 * tokens.opens_block + 2 * tokens.opens_sentence + tokens.glued
        gaps = 8 * gap[:-1] + gap[1:]
        self._windows = {  # each column, with how far to either side it is read
            "word": (tokens.lower.codes, 2),
            "shape": (tokens.shape.codes, 2),
            "tag": (tokens.tag.codes, 1),
            "kind": (index.kinds, 1),
            "proper": (tokens.proper, 1),
            "place in entity": (combine("entity", tokens.entity.codes, in_entity), 1),
            "entity": (tokens.entity.codes, 0),
            "built in": (places(np.flatnonzero(index.built_in >= 0), index.built_in), 0),
            "place in phrase": (places(np.flatnonzero(index.whole), index.named), 0),
            "gaps": (gaps, 0),
            "lemma": (tokens.lemma.codes, 0),
            "relation": (tokens.dep.codes, 0),
            **{f"affix {size}": (affixes, 0) for size, affixes in enumerate(tokens.affixes)},
        }
        self._blocks = np.flatnonzero(tokens.opens_block)

        self._meant = np.arange(tokens.size)  # an abbreviation stands for its long form's last word
        short = np.flatnonzero(index.long_form != np.arange(len(mentions)))
        owner, token = ranges(mentions.start[short], mentions.end[short])
        self._meant[token] = mentions.end[index.long_form[short]][owner] - 1

        self._word = number(combine("in", tokens.document, tokens.lower.codes))
        mean = average(self._word, self._word.max() + 1)
        neighbours = self._neighbours(np.arange(tokens.size), ECHO_NEIGHBOUR_AXES)
        self._echoes = np.hstack([mean @ part for part in (vectors[:, :ECHO_AXES], *neighbours)])

    def sample(self, at: Ints, starts: Bools, opinions: Floats | None = None) -> Sample:
        vectors = self.index.vectors
        parts = [
            vectors[at],
            *self._neighbours(at, NEIGHBOUR_AXES),
            vectors[self._meant[at], :LONG_FORM_AXES],
            self._echoes[self._word[at]],
        ]
        opinions = np.zeros((len(at), 0), np.float32) if opinions is None else opinions
        return Sample(self._facts(at), np.hstack(parts, dtype=np.float32), opinions, starts)

    def _facts(self, at: Ints) -> dict[str, Codes]:
        tokens = self.index.tokens
        first, end = (tokens.first[tokens.document[at] + side] for side in (0, 1))

        def read(column: Array, where: Ints) -> Codes:
            return (column.take(where, mode="clip").astype(np.uint64) + 1) * (
                (first <= where) & (where < end)
            )

        single = {
            f"{name} {step:+}" if step else name: read(column, at + step)
            for name, (column, reach) in self._windows.items()
            for step in range(-reach, reach + 1)
        }
        block = np.searchsorted(self._blocks, at, side="right") - 1
        caption = tokens.lower.codes[self._blocks[block]]
        joint = {
            "shapes before": (single["shape -1"], single["shape"]),
            "shapes after": (single["shape"], single["shape +1"]),
            "capitals": (single["proper -1"], single["proper"], single["proper +1"], single["gaps"]),
            "governor": (single["relation"], tokens.lemma.codes[tokens.head[at]]),
            "caption": (caption,),
            "caption before": (read(tokens.lower.codes, self._blocks[block - 1]),),
            "place in block": (caption, np.minimum(at - self._blocks[block], FARTHEST_IN_BLOCK)),
        }
        facts = {name: (values,) for name, values in single.items()} | joint
        return {name: combine(name, *parts) for name, parts in facts.items()}

    def _neighbours(self, at: Ints, axes: int) -> tuple[Floats, Floats]:
        vectors, opens = self.index.vectors, self.index.tokens.opens_block
        before, after = vectors[at - 1, :axes], vectors[(at + 1) % len(vectors), :axes]
        return before * ~opens[at, None], after * ~opens[at + 1, None]
