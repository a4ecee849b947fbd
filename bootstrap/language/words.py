"""Split a text into words, and spell each as the parser would have it."""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import spacy

from bootstrap.language import parse
from bootstrap.language.casing import CaseRestorer
from bootstrap.language.layout import blocks

MORE_INFIXES = (
    r"(?<=\w)-+(?=\d+[:.]\d)",  # 3pm-4:30
    r"(?<=\.)-+(?=\w)",
    r"(?<=\w)--+(?=\w)",
    r"(?<=[^\W\d]):",
    r"(?<=[^\W\d]{3})[(),;\[\]](?=\w)",
)
# The tokeniser is slow on endless words, so it is given only the stretches between them.
STRETCH = re.compile(r"(?P<endless>\S{120,})|(?:\S{1,119}(?:\s+|$)){1,500}")
SPACE = re.compile(r"[\s\x00-\x1f\u200b\ufeff]")
ACCENT = re.compile(r"[\u0300-\u036f]")  # the tokeniser parts a stop from a letter, but not from these
LONGEST_PART = 1500  # tokens parsed at once, which bounds the memory that a long document needs
INFLECTIONS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))
SENTENCE_ENDS = (".", "?", "!")


class Word(NamedTuple):
    spelling: str
    start: int
    end: int
    flags: int


class _Dictionary:
    """The words that the lemmatiser knows, with their regular inflections."""

    def __init__(self, nlp: spacy.Language) -> None:
        self.words: set[str] = set()
        lookups = getattr(nlp.get_pipe("lemmatizer"), "lookups", None) if nlp.has_pipe("lemmatizer") else None
        for name in ("lemma_index", "lemma_exc"):
            if lookups and lookups.has_table(name):
                self.words.update(word for words in lookups.get_table(name).values() for word in words)

    def __contains__(self, asked: object) -> bool:
        word = str(asked)
        stems = (word.removesuffix(ending) + rest for ending, rest in INFLECTIONS if word.endswith(ending))
        return len(word) > 3 and (word in self.words or any(len(s) > 2 and s in self.words for s in stems))


class Splitter:
    def __init__(self, nlp: spacy.Language, cased_words: Path) -> None:
        self._tokenizer = nlp.tokenizer
        infixes = spacy.util.compile_infix_regex([*(nlp.Defaults.infixes or ()), *MORE_INFIXES])
        self._tokenizer.infix_finditer = infixes.finditer  # type: ignore[union-attr]
        self.restorer = CaseRestorer(json.loads(cased_words.read_bytes())["model"]["vocab"], _Dictionary(nlp))

    def __call__(self, text: str, wary: bool) -> Iterator[list[Word]]:
        """The words, a part at a time. If `wary`, a text in lower case gets only the surest capitals."""
        words = list(self._words(text, wary))
        start = 0
        while start < len(words):
            end = start + LONGEST_PART
            if end < len(words):  # cut where a paragraph or, failing that, a sentence seems to end
                cuts = range(end, start + LONGEST_PART // 2, -1)
                end = max(cuts, key=lambda at: _opens(words, at))
            yield words[start:end]
            start = end

    def _words(self, text: str, wary: bool) -> Iterator[Word]:
        lower_case, upper_case = text.islower(), text.isupper()
        for start, end in blocks(text):
            block = SPACE.sub(" ", text[start:end])
            flags = parse.BLOCK_START
            recased = lower_case or upper_case or _shouts(block)
            if recased:
                block = self.restorer.restore(block, wary and lower_case)
            for stretch in STRETCH.finditer(block):
                piece = stretch.group()
                if stretch["endless"]:
                    found = [(piece, 0)]
                else:
                    tokens = self._tokenizer(ACCENT.sub("é", piece))
                    found = [(piece[t.idx : t.idx + len(t)], t.idx) for t in tokens if not t.is_space]
                for word, offset in found:
                    at = start + stretch.start() + offset
                    spelling = unicodedata.normalize("NFC", word[:120].replace("\xad", "") or word)
                    yield Word(spelling, at, at + len(word), flags | parse.RECASED * recased)
                    flags = 0


def rough_sentences(words: list[Word]) -> list[list[str]]:
    """The sentences that layout and punctuation show, before there is a parse."""
    sentences: list[list[str]] = []
    for at, word in enumerate(words):
        if not at or any(_opens(words, at)):
            sentences.append([])
        sentences[-1].append(word.spelling)
    return sentences


def _opens(words: list[Word], at: int) -> tuple[bool, bool]:
    """Whether a word opens a block, and whether it follows the end of a sentence."""
    return bool(words[at].flags & parse.BLOCK_START), words[at - 1].spelling in SENTENCE_ENDS


def _shouts(block: str) -> bool:
    return sum(map(str.islower, block)) < 0.02 * len(block) and len(re.findall(r"\b[A-Z]{2,}\b", block)) > 3
