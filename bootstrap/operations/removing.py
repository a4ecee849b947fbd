"""`remove`: which documents go, and the order of steps that leaves no trace of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bootstrap import pipeline
from bootstrap.corpus.records import DETECT
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.intake.inputs import Input, Inputs, Remarks
from bootstrap.judgments import Judgments, PatternQuestion, PhraseQuestion
from bootstrap.language.cache import forget
from bootstrap.operations.learning import stored_methods
from bootstrap.operations.reporting import report
from bootstrap.operations.workspace import Workspace
from bootstrap.store import Judgment, Store
from bootstrap.store.log import gather


@dataclass(frozen=True)
class Removed:
    ids: tuple[str, ...]
    judgments: int  # that were about those documents, and went with them
    copies: tuple[str, ...]  # the ids of remaining documents that have the same text as a removed one
    total: int  # documents in the project
    relearned: bool


@dataclass(frozen=True)
class _Plan:
    gone: list[Document]
    kept: list[Document]
    judgments: Judgments  # those that remain
    receipt: Removed


def remove(here: Workspace, ids: Sequence[str], like: Input) -> Removed:
    if not (ids or like):
        raise BootstrapError("Nothing to remove. Give documents' ids, or their file with --like.")
    folder, learned = here.folder, None
    same = (record.document for record in Inputs.of([like], folder.root).records(DETECT, Remarks()))
    with here.store() as store, here.watching(), here.turn():
        plan, reported = _plan(store, ids, same), folder.report.exists()
        # The new model comes first, so that a failure leaves the project as it was.
        if plan.receipt.relearned:
            task, chosen = here.task(), stored_methods(store)
            learned = pipeline.learn(plan.kept, task, plan.judgments, chosen, folder.cache, here.watcher)
        here.watcher.begin("Erasing")
        for cache in {folder.cache, folder.own_cache}:
            forget({text for one in plan.gone for text in (one.text, one.titled)}, cache)
        folder.delete_report()
        with store.transaction(write=True):
            store.remove(plan.receipt.ids)
            if learned:
                store.save_run(learned.model, learned.findings, learned.results, task, plan.judgments)
        store.scrub()
    if reported and learned:
        report(here)
    return plan.receipt


def _plan(store: Store, ids: Iterable[str], like: Iterable[Document]) -> _Plan:
    """Choose the documents with these ids, and those with the same text as one of `like`."""
    texts = {document.text for document in like}
    with store.transaction():
        named = {store.document(id).id for id in ids}
        documents, in_force, learned = store.documents(), store.in_force(), store.run() is not None
    gone = [document for document in documents if document.id in named or document.text in texts]
    if not gone:
        raise BootstrapError("No stored document has the text of one in those files. Name documents by id.")
    named, texts = {document.id for document in gone}, {document.text for document in gone}
    kept = [document for document in documents if document.id not in named]
    standing = [judgment for judgment in in_force if getattr(judgment.subject, "document", None) not in named]
    receipt = Removed(
        ids=tuple(document.id for document in gone),
        judgments=len(in_force) - len(standing),
        copies=tuple(document.id for document in kept if document.text in texts),
        total=len(kept),
        relearned=learned and any(document.text.strip() for document in kept),
    )
    return _Plan(gone, kept, gather(map(_without_examples, standing)), receipt)


def _without_examples(judgment: Judgment) -> Judgment:
    subject = judgment.subject
    if isinstance(subject, PhraseQuestion | PatternQuestion):
        return replace(judgment, subject=replace(subject, examples=()))
    return judgment
