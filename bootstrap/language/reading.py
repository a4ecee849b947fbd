"""The layers that pretrained models compute from a text."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.errors import BootstrapError
from bootstrap.language.cache import Layer, compute
from bootstrap.language.layout import sections
from bootstrap.language.models import EncoderFiles, ParserFiles, find_encoder, find_parser
from bootstrap.language.parse import Parse, join
from bootstrap.language.workers import CORES, Workers
from bootstrap.progress import SILENT, Watcher
from bootstrap.task.spec import Task

if TYPE_CHECKING:
    from bootstrap.language.encoder import Encoder
    from bootstrap.language.parser import Parser

# Raise one of these whenever its layer's code would give other arrays.
PARSE_VERSION = 2
PASSAGES_VERSION = 1
MOST_WORDS = 100_000  # a parser remembers every word that it meets, so after so many it is replaced
MOST_PASSAGES = 16
BESIDE_TRIGGERS = 2  # passages, where triggers show the filter the rest of a document


@dataclass(frozen=True)
class Reader:
    """Reads texts with a task's models, through the cache in `folder` if there is one."""

    task: Task
    folder: Path | None = None
    watcher: Watcher = SILENT
    workers: Workers = CORES

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        version = f"parse {PARSE_VERSION} {find_parser(self.task, self.watcher).version}"
        # A long text's sections go to different workers, and each is cached as soon as it is done.
        cuts = [sections(text) for text in texts]
        pieces = [text[start:end] for text, some in zip(texts, cuts, strict=True) for start, end in some]
        unit = "documents" if len(pieces) == len(texts) else "sections"
        layers = iter(self._compute(pieces, _parse, version, "Parsing", unit))
        parses = ([Parse(*next(layers)).moved(start) for start, _ in some] for some in cuts)
        return [some[0] if len(some) == 1 else join(some) for some in parses]

    def passages(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, the vectors of its passages. They have no columns where there is no encoder."""
        files = find_encoder(self.task, self.watcher)
        if files is None:
            return unread(texts)
        most = BESIDE_TRIGGERS if any(event.triggers for event in self.task.events) else MOST_PASSAGES
        version = f"passages {PASSAGES_VERSION} {most} {files.version}"
        layers = self._compute(texts, partial(_passages, most), version, "Skimming", "documents")
        return [layer[0].astype(np.float32) for layer in layers]

    def _compute(
        self, texts: Sequence[str], work: Callable[..., list[Layer]], version: str, activity: str, unit: str
    ) -> list[Layer]:
        """A worker is told the models' names and not their files, since it may be on another machine."""
        task = self.task
        models = Task(task.language, parser=task.parser, encoder=task.encoder, home=task.home)
        named = partial(work, models, version)
        return compute(texts, named, version, self.folder, activity, self.watcher, unit, self.workers)


def unread(texts: Sequence[str]) -> list[Floats]:
    """What stands for the passages of texts that no encoder has read."""
    return [np.zeros((1, 0), np.float32)] * len(texts)


def _parse(task: Task, version: str, texts: list[str]) -> list[Layer]:
    files = find_parser(task)
    _check(f"parse {PARSE_VERSION} {files.version}", version)
    if len(_parser(files).nlp.vocab) > MOST_WORDS:
        _parser.cache_clear()
        gc.collect()
    return [tuple(vars(parse).values()) for parse in _parser(files)(texts)]


def _passages(most: int, task: Task, version: str, texts: list[str]) -> list[Layer]:
    files = find_encoder(task)
    _check(f"passages {PASSAGES_VERSION} {most} {files and files.version}", version)
    return [[_encoder(files).passages(text, most).astype(np.float16)] for text in texts]


def _check(own: str, wanted: str) -> None:
    if own != wanted:
        raise BootstrapError(f"A worker has other language models ({own}) than this machine ({wanted}).")


@cache
def _parser(files: ParserFiles) -> "Parser":
    from bootstrap.language.parser import Parser  # spaCy takes seconds to import; a cached parse needs none

    return Parser(files)


@cache
def _encoder(files: EncoderFiles) -> "Encoder":
    from bootstrap.language.encoder import Encoder

    return Encoder(files, middle_layer=False)
