"""Run spaCy and the encoder over a text, whatever its layout and case."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
import spacy
from spacy.tokens import Doc

from bootstrap.arrays import Floats, unit
from bootstrap.batching import batches
from bootstrap.language import parse
from bootstrap.language.encoder import Encoder
from bootstrap.language.models import ParserFiles
from bootstrap.language.parse import Parse
from bootstrap.language.recasing import CaseNetwork, Clues
from bootstrap.language.shortcuts import QuickPipeline
from bootstrap.language.words import Splitter, Word, rough_sentences

BATCH = 2500  # tokens; more would not stay in the processor's cache
STRINGS: list[int | str] = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE", "MORPH"]  # as WORD_COLUMNS
ENTITY_BEGINS = 3  # in spaCy's ENT_IOB
NO_FEATURES = "_"  # in spaCy's MORPH


@dataclass(frozen=True)
class _Part:
    words: list[Word]
    doc: Doc
    vectors: Floats | None  # known before the parse if they helped to restore case


class Parser:
    def __init__(self, files: ParserFiles) -> None:
        # The English models' list of strings takes most of their loading time, and parsing does not read it.
        unused = ["senter", "strings"] if files.standard and files.folder.name.startswith("en_") else []
        self.nlp = spacy.load(files.folder, exclude=unused)
        self.splitter = Splitter(self.nlp, files.cased_words)
        self.encoder = Encoder(files.encoder, middle_layer=True) if files.encoder else None
        self.clues = Clues(self.splitter.restorer)
        self._casing = CaseNetwork.load(files.encoder) if files.encoder and self.nlp.lang == "en" else None
        self._quick = QuickPipeline(self.nlp) if files.standard else None

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        documents = [list(self.splitter(text, wary=not self._casing)) for text in texts]
        parts = self._annotated(self._part(words) for document in documents for words in document)
        return [parse.join([self._columns(part) for part in islice(parts, len(d))]) for d in documents]

    def _part(self, words: list[Word]) -> _Part:
        vectors = None
        if self._casing and self.encoder and any(word.flags & parse.RECASED for word in words):
            vectors = self.encoder.words(rough_sentences(words))
            words = self._casing.respell(words, self.clues(words, vectors))
        spaces = [a.end != b.start for a, b in pairwise(words)] + [False]
        starts: list[bool | int | None] = [bool(word.flags & parse.BLOCK_START) or None for word in words]
        doc = Doc(self.nlp.vocab, [word.spelling for word in words], spaces, sent_starts=starts)
        return _Part(words, doc, vectors)

    def _annotated(self, parts: Iterable[_Part]) -> Iterator[_Part]:
        for batch in batches(parts, lambda part: len(part.words), BATCH):
            docs = [part.doc for part in batch]
            if self._quick:
                self._quick(docs)
            else:
                deque(self.nlp.pipe(docs), maxlen=0)
            yield from batch

    def _columns(self, part: _Part) -> Parse:
        doc = part.doc
        keys = doc.to_array(STRINGS)
        distinct, positions = np.unique(keys, return_inverse=True)
        names = [self.nlp.vocab.strings[key] for key in distinct.tolist()]
        words = positions.reshape(keys.shape)
        word, lemma, morph = (words[:, STRINGS.index(name)] for name in ("ORTH", "LEMMA", "MORPH"))
        # Past the names come their lower-case forms, and then the empty string.
        lemma[:] = len(names) + np.where(keys[:, STRINGS.index("LEMMA")], lemma, word)
        morph[morph == (names.index(NO_FEATURES) if NO_FEATURES in names else -1)] = 2 * len(names)
        names += [*map(str.lower, names), ""]

        start, end, flags = np.array([word[1:] for word in part.words]).T
        head, sentence, entity, stop = (
            doc.to_array(["HEAD", "SENT_START", "ENT_IOB", "IS_STOP"]).astype(int).T
        )
        flags |= parse.SENTENCE_START * ((sentence == 1) | (flags & parse.BLOCK_START > 0))
        flags |= parse.ENTITY_START * (entity == ENTITY_BEGINS) | parse.STOP_WORD * stop

        exact = self._vectors(doc) if part.vectors is None else part.vectors
        scales = np.maximum(np.abs(exact).max(axis=1), 1e-6) / 127
        return Parse(
            parse.packed(names),
            words,
            np.column_stack([start, end, head + np.arange(len(doc)), flags]),
            np.round(exact / scales[:, None]).astype(np.int8),
            scales,
        )

    def _vectors(self, doc: Doc) -> Floats:
        if self.encoder:
            return self.encoder.words([[token.text for token in sentence] for sentence in doc.sents])
        return np.hstack(
            [unit(np.array([token.vector for token in doc])), 0.7 * unit(np.asarray(doc.tensor))]
        )
