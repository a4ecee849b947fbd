"""Find the pretrained models that a task needs, downloading each one once."""

import json
import re
from dataclasses import dataclass
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from bootstrap.disk.downloads import conda_package, hub_file
from bootstrap.errors import BootstrapError
from bootstrap.language.vetting import vet
from bootstrap.progress import SILENT, Watcher
from bootstrap.task.spec import Task

SPACY_VERSION = "3.8"
STANDARD_PARSER = re.compile(r"[a-z]{2,3}_core_(web|news)_(sm|md|lg)-")
ENGLISH_ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
# Only these models' word lists are used: they give each word's usual case.
CASED_WORDS = {"en": "google-bert/bert-base-cased"}
MULTILINGUAL_CASED_WORDS = "google-bert/bert-base-multilingual-cased"


@dataclass(frozen=True)
class EncoderFiles:
    graph: Path
    tokenizer: Path

    @property
    def version(self) -> str:
        status = self.graph.stat()
        return f"{self.graph.resolve().name} {status.st_size}"


@dataclass(frozen=True)
class ParserFiles:
    """Without an `encoder`, tokens get the spaCy model's own vectors."""

    folder: Path
    cased_words: Path
    encoder: EncoderFiles | None
    published: bool = True  # a model of the user's own may be trained again under the same name and version

    @property
    def standard(self) -> bool:
        """Whether it is one of the small, medium or large models that spaCy's makers publish."""
        return self.published and STANDARD_PARSER.match(self.folder.name) is not None

    @property
    def version(self) -> str:
        described = (self.folder / "meta.json").read_bytes()
        meta = json.loads(described)
        build = "" if self.published else f"+{sha256(described).hexdigest()[:8]}"
        return (
            f"{meta['lang']}_{meta['name']} {meta['version']}{build} {self.encoder and self.encoder.version}"
        )


def find_encoder(task: Task, watcher: Watcher = SILENT) -> EncoderFiles | None:
    """The task's encoder, or None where none suits its language."""
    name = task.encoder or (ENGLISH_ENCODER if task.language == "en" else None)
    if name is None:
        return None
    if folder := _folder(task, task.encoder):
        files = [folder / file for file in ENCODER_FILES]
        if missing := [str(file) for file in files if not file.is_file()]:
            raise BootstrapError(f"The encoder's folder lacks {' and '.join(missing)}.")
        return EncoderFiles(*files)
    remedy = f"set `encoder` in bootstrap.toml to a folder that holds {' and '.join(ENCODER_FILES)}"
    return EncoderFiles(*(hub_file(name, file, remedy, watcher) for file in ENCODER_FILES))


def find_parser(task: Task, watcher: Watcher = SILENT) -> ParserFiles:
    """The task's spaCy model: a folder that it names, an installed package, or conda-forge's copy."""
    genre = "web" if task.language in ("en", "zh") else "news"
    name = task.parser or f"{task.language}_core_{genre}_md"
    if folder := _folder(task, task.parser):
        home = folder
    elif not name.isidentifier():
        raise BootstrapError(f"bootstrap.toml: `parser` is {name!r}, which is no folder and no model's name.")
    elif (installed := find_spec(name)) and installed.origin:
        home = Path(installed.origin).parent
    else:
        remedy = f"install the spaCy model {name}, or set `parser` in bootstrap.toml to its folder"
        home = conda_package(f"spacy-model-{name}", SPACY_VERSION, remedy, watcher) / name
    config = next(iter([*home.glob("config.cfg"), *home.glob("*/config.cfg")]), None)
    if config is None:
        raise BootstrapError(f"{home} holds no spaCy model. Set `parser` in bootstrap.toml to one that does.")
    if folder:
        vet(config)
    words = CASED_WORDS.get(task.language, MULTILINGUAL_CASED_WORDS)
    remedy = "copy Hugging Face's cache from a machine that has it"
    cased_words = hub_file(words, "tokenizer.json", remedy, watcher)
    return ParserFiles(config.parent, cased_words, find_encoder(task, watcher), published=folder is None)


def _folder(task: Task, setting: str | None) -> Path | None:
    """The folder that a setting names, if any. A default is never one, whatever the project holds."""
    if not setting:
        return None
    folder = task.home / Path(setting).expanduser()
    return folder.resolve() if folder.is_dir() else None
