"""A story that is in the corpus twice, or reprinted with small changes, counts once."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np

from bootstrap.document import Document
from bootstrap.judgments import Judgments

WORD = re.compile(r"\w+")
SHINGLE = 4  # words
SKETCH = 64  # a text is known by so many of its shingles: those with the least hashes
KEYS = 4  # of these, so many are used to look for its likely copies
OVERLAP = 0.8  # the least share of shingles that two copies have in common
MOST_COMPARED = 20  # for one key, so that boilerplate does not make the search quadratic


def originals(documents: Sequence[Document], judgments: Judgments) -> tuple[list[Document], Judgments]:
    """One document of each set of copies, in an order that depends on nothing but the texts.

    Documents that the user has judged are always kept, and what was said of them passes to exact copies.
    """
    judged = judgments.documents
    heirs: dict[str, str] = {}
    kept: list[Document] = []
    seen: dict[int, list[tuple[Document, frozenset[int]]]] = {}
    for document in sorted(documents, key=lambda one: (one.id not in judged, *_order(one))):
        sketch = _sketch(document.text)
        keys = sorted(sketch)[:KEYS]
        others = (pair for key in keys for pair in seen.get(key, ())[:MOST_COMPARED])
        original = next((other for other, known in others if _overlap(sketch, known) >= OVERLAP), None)
        if original is None or document.id in judged:
            kept.append(document)
            for key in keys:
                seen.setdefault(key, []).append((document, sketch))
        elif original.text == document.text:
            heirs[document.id] = original.id
    return sorted(kept, key=_order), _inherited(judgments, heirs)


def _inherited(judgments: Judgments, heirs: Mapping[str, str]) -> Judgments:
    def passed(layer: Mapping[str, Any]) -> dict[str, Any]:
        return {**layer, **{copy: layer[original] for copy, original in heirs.items() if original in layer}}

    answers = {
        replace(question, document=copy): answer
        for copy, said in passed(judgments.by_document).items()
        for question, answer in said.items()
    }
    layers = map(passed, (judgments.spans, judgments.templates, judgments.clusters))
    return Judgments({**judgments.answers, **answers}, judgments.skipped, *layers)


def _order(document: Document) -> tuple[bytes, str]:
    return blake2b(document.text.encode(), digest_size=8).digest(), document.id


def _sketch(text: str) -> frozenset[int]:
    words = np.array([zlib.crc32(word) for word in map(str.encode, WORD.findall(text.casefold()))], np.uint64)
    if len(words) < SHINGLE:
        return frozenset([zlib.crc32(text.encode())])
    shingles = np.zeros(len(words) - SHINGLE + 1, np.uint64)
    for place in range(SHINGLE):
        shingles = (shingles + words[place : place + len(shingles)]) * np.uint64(0x9E3779B97F4A7C15)
    return frozenset(np.unique(shingles)[:SKETCH].tolist())


def _overlap(first: frozenset[int], second: frozenset[int]) -> float:
    least = sorted(first | second)[:SKETCH]
    return len(first.intersection(second, least)) / len(least)
