"""`extract`: where the results come from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from bootstrap.corpus.records import Fields
from bootstrap.document import Document
from bootstrap.export.extraction import Extraction
from bootstrap.export.files import check_project_output
from bootstrap.intake.inputs import Input, Inputs, Remarks
from bootstrap.judgments import Judgments
from bootstrap.operations.workspace import Workspace
from bootstrap.results import Result
from bootstrap.store import Store
from bootstrap.task.spec import Task


def extract(
    here: Workspace, inputs: Sequence[Input], only: str | None, min_confidence: float, fields: Fields
) -> Extraction:
    outside, remarks = Inputs.of(inputs, here.folder.root), Remarks()
    with here.snapshot() as store:
        task = _with_marked_classes(store)
        if inputs:
            produce = partial(_outside_results, here, store.model(), outside, fields, remarks, only)
        else:
            produce = partial(_own_results, here, only)
    check = partial(check_project_output, here.folder, inputs=outside.paths)
    return Extraction(produce, task, check, remarks, only, min_confidence)


def _with_marked_classes(store: Store) -> Task:
    """A class that is only marked in text has no seed file, and is one of the output's classes all the same."""
    task = store.task()
    return replace(task, seeds={**dict.fromkeys(sorted(store.judgments().classes), ()), **task.seeds})


def _own_results(here: Workspace, only: str | None) -> Iterator[Result]:
    with here.snapshot() as store:
        task = _with_marked_classes(store)
        # A task that is only a filter is learned without parsing every document.
        if (only == "relevance" or task.seeds or task.events) and not store.stale(store.task()):
            yield from store.each_result(mentions_too=only is None)
            return
        model, documents, judgments = store.model(), store.documents(), store.judgments()
    yield from _apply(here, model, documents, judgments, here.folder.cache, only)


def _outside_results(
    here: Workspace, model: bytes, inputs: Inputs, fields: Fields, remarks: Remarks, only: str | None
) -> Iterator[Result]:
    documents = inputs.unstored(fields, remarks)
    if (first := next(documents, None)) is None:  # read early, so that a wrong path fails at once
        return
    yield from _apply(here, model, chain([first], documents), None, here.folder.outside_cache, only)


def _apply(
    here: Workspace,
    model: bytes,
    documents: Iterable[Document],
    judgments: Judgments | None,
    cache: Path | None,
    only: str | None,
) -> Iterator[Result]:
    from bootstrap.language.cluster import workers_at  # late, since stored results need no model

    with here.watching(), workers_at(here.scheduler) as workers:
        from bootstrap import pipeline

        yield from pipeline.extract(
            model,
            documents,
            judgments=judgments,
            home=here.folder.root,
            cache=cache,
            only=only,
            watcher=here.watcher,
            workers=workers,
        )
