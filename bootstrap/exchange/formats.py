"""The formats by name, and which one a file is in."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bootstrap.corpus.archives import unpack
from bootstrap.corpus.labels import Labelled
from bootstrap.corpus.records import Problem, Row
from bootstrap.corpus.sources import STDIN, Source, find
from bootstrap.errors import BootstrapError
from bootstrap.exchange import brat, brat_writer, conll, docbin, label_studio, muc_keys, prodigy, sgml
from bootstrap.exchange.annotated import Annotated, Losses
from bootstrap.exchange.files import rows_of
from bootstrap.task.spec import Task

HEAD = 1 << 16  # bytes in which a format shows

_UNREADABLE = (OSError, EOFError, zlib.error, UnicodeError, BootstrapError)


@dataclass(frozen=True)
class Format:
    read: Callable[[Source, Task, Losses], Iterator[Labelled | Problem]]
    write: Callable[[Sequence[Annotated], Path, Task, Losses], None] | None
    layers: tuple[str, ...]  # of Annotated, that it can hold
    suffixes: tuple[str, ...] = ()  # that no other format has
    folder: bool = False


FORMATS = {
    "spacy": Format(docbin.read, docbin.write, ("relevant", "spans", "clusters"), (".spacy", ".docbin")),
    "conll": Format(conll.read, conll.write, ("spans",), (".conll", ".iob", ".iob2", ".bio")),
    "brat": Format(brat.read, brat_writer.write, ("spans", "templates", "clusters"), (".ann",), folder=True),
    "sgml": Format(sgml.read, sgml.write, ("spans", "clusters"), (".sgml", ".sgm")),
    "label-studio": Format(label_studio.read, label_studio.write, ("relevant", "spans", "clusters")),
    "prodigy": Format(prodigy.read, prodigy.write, ("relevant", "spans", "clusters")),
    "muc-key": Format(muc_keys.read, None, ("relevant", "templates")),
}
WRITTEN = [name for name, format in FORMATS.items() if format.write]


def detect(path: Path) -> str | None:
    """The format of a file, or of the files in a folder. None is bootstrap's own, or none at all."""
    if path == STDIN or not (path.is_file() or path.is_dir()):  # a pipe cannot be read twice
        return None
    sources = [source for source in find([path]) if isinstance(source, Source)]
    for name, format in FORMATS.items():
        if any(source.suffix in format.suffixes for source in sources):
            return name
    try:
        return _by_content(sources[0]) if sources and path.is_file() else None
    except _UNREADABLE:
        return None  # the reader of labels names the fault


def _by_content(source: Source) -> str | None:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        first = next((row.values for row in rows_of(source) if isinstance(row, Row)), {})
        if isinstance(first.get("data"), dict) and not first.keys() & {"text", "label", "spans", "templates"}:
            return "label-studio"
        own = first.keys() & {"_input_hash", "_task_hash", "_view_id"} or (
            first.get("answer") in ("accept", "reject", "ignore")
            or ("tokens" in first and "meta" in first and "id" not in first)
        )
        return "prodigy" if own and "text" in first else None
    if source.suffix in (".csv", ".xlsx"):
        return None
    with source.open() as stream:
        head = stream.read(HEAD).decode("utf-8-sig", errors="replace")
    if muc_keys.FIRST_SLOT.search(head):
        return "muc-key"
    lines = [line.split() for line in head.splitlines()[:100] if line.strip() and not line.startswith("#")]
    tagged = sum(len(columns) > 1 and bool(conll.TAG.fullmatch(columns[-1])) for columns in lines)
    if 2 * tagged > len(lines):
        return "conll"
    is_table = source.suffix in (".tsv", ".tab")
    return (
        "sgml" if not is_table and (sgml.MARK.search(head) or re.match(r"\s*<DOC>\s*<DOCNO>", head)) else None
    )


def read(path: Path, name: str, task: Task, losses: Losses) -> list[Labelled | Problem]:
    """A file, or the files of a folder that have the format's suffix, if any do."""
    format, found = FORMATS[name], list(find([path]))
    sources = [source for source in found if isinstance(source, Source)]
    own = [source for source in sources if source.suffix in format.suffixes]
    if format.folder and not own:
        raise BootstrapError(f"{path} has no {format.suffixes[0]} file. Name one, or a folder of them.")
    losses.add("Files that are hidden or cannot be read, passed over", len(found) - len(sources))
    if own and not format.folder:
        losses.add("Files of other formats, passed over", len(sources) - len(own))
    lines: list[Labelled | Problem] = []
    for source in unpack(Source(path)) if path == STDIN else own or sources:
        if isinstance(source, Problem):
            lines.append(source)
            continue
        try:
            lines += format.read(source, task, losses)
        except _UNREADABLE as error:
            lines.append(source.unreadable(error))
    return _completed(lines) if format.folder else lines


def _completed(lines: list[Labelled | Problem]) -> list[Labelled | Problem]:
    """If a collection marks events or coreference at all, a document without them has none."""
    templates, clusters = (
        () if any(getattr(line, layer, None) for line in lines) else None
        for layer in ("templates", "clusters")
    )
    return [
        replace(line, templates=line.templates or templates, clusters=line.clusters or clusters)
        if isinstance(line, Labelled)
        else line
        for line in lines
    ]
