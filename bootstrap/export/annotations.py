"""Documents in another tool's format, with the user's layers and otherwise the model's."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from bootstrap.errors import BootstrapError
from bootstrap.exchange.annotated import Annotated, Losses
from bootstrap.exchange.formats import FORMATS, WRITTEN, Format
from bootstrap.export.files import whole
from bootstrap.results import Result
from bootstrap.store import Store
from bootstrap.task.spec import Task

_LAYERS = {
    "relevant": "Documents' labels",
    "spans": "Spans",
    "templates": "Templates",
    "clusters": "Coreference clusters",
}


def write_annotations(
    store: Store, task: Task, name: str, judged: bool, output: Path | TextIO, losses: Losses
) -> int:
    """With `judged`, nothing of the model's is written, nor any document that the user has not marked."""
    format, path = _checked(name, output)
    with store.transaction():
        documents = list(_gathered(store, judged))
    _note_left_out(documents, format, losses)
    if judged:
        documents = [
            each for each in documents if any(getattr(each, layer) is not None for layer in format.layers)
        ]
    if not documents:
        raise BootstrapError(
            "You have judged nothing that this format can hold. Leave out --judged to export what was learned."
            if judged
            else "The project has no documents to export. Store some with `bootstrap add PATH`."
        )
    guessed = sum(not each.predicted.isdisjoint(format.layers) for each in documents)
    losses.add("Documents with some of the model's annotations (--judged writes only yours)", guessed)
    losses.add(
        "Documents whose spans are not known, written unmarked", sum(e.spans is None for e in documents)
    )
    _write(documents, task, format, path, losses)
    return len(documents)


def write_results(results: Iterable[Result], task: Task, name: str, output: Path | TextIO) -> tuple[str, ...]:
    """Write what `extract` found. Returns notes on what the format could not hold."""
    (format, path), losses = _checked(name, output), Losses()
    documents = [
        Annotated(one.document, one.relevant, one.spans, one.templates, one.clusters, frozenset(_LAYERS))
        for one in results
    ]
    _note_left_out(documents, format, losses)
    _write(documents, task, format, path, losses)
    return losses.sentences()


def _checked(name: str, output: Path | TextIO) -> tuple[Format, Path]:
    if name not in WRITTEN:
        raise BootstrapError(f"Cannot write the format {name!r}. Choose from: {', '.join(WRITTEN)}.")
    format = FORMATS[name]
    if not isinstance(output, Path):
        raise BootstrapError(
            f"The {name} format is not written to a stream. Name a {'folder' if format.folder else 'file'}."
        )
    if output.suffix.lower() in (".gz", ".zip"):
        raise BootstrapError(f"The {name} format is not compressed. Leave {output.suffix} out of the name.")
    return format, output


def _note_left_out(documents: list[Annotated], format: Format, losses: Losses) -> None:
    for layer in (layer for layer in _LAYERS if layer not in format.layers):
        values = [value for each in documents if (value := getattr(each, layer)) is not None]
        count = len(values) if layer == "relevant" else sum(map(len, values))
        losses.add(f"{_LAYERS[layer]}, left out since the format has no place for them", count)


def _write(documents: list[Annotated], task: Task, format: Format, path: Path, losses: Losses) -> None:
    assert format.write
    with whole(path, format.folder) as draft:
        format.write(documents, draft, task, losses)


def _gathered(store: Store, judged: bool) -> Iterator[Annotated]:
    judgments = store.judgments()
    said: dict[str, Any] = {
        "relevant": judgments.labels,
        "spans": judgments.spans,
        "templates": judgments.templates,
        "clusters": judgments.clusters,
    }
    guesses = not judged and store.run() is not None
    for document in store.documents():
        own = {layer: said[layer][document.id] for layer in said if document.id in said[layer]}
        result = store.result(document.id) if guesses else None
        guessed = {layer: getattr(result, layer) for layer in said if result and layer not in own}
        yield Annotated(document, **own, **guessed, predicted=frozenset(guessed))
