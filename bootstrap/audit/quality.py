"""How good the results are, and whether more answers are likely to make them better."""

from dataclasses import dataclass

from bootstrap.audit.estimates import Estimate, estimate
from bootstrap.judgments import Answer, PhraseQuestion
from bootstrap.store import Store

ENOUGH_ANSWERS = 30  # between two runs; fewer may change nothing by chance
LEAST_EFFECT = 0.2  # results changed by an answer, beyond the one that it is about


@dataclass(frozen=True)
class Effect:
    """What the answers that the latest run took in did to the results that nobody was asked about."""

    answers: int
    changed: int
    spent: bool  # more answers have stopped helping


@dataclass(frozen=True)
class Quality:
    audit: Estimate | None = None  # the latest that has any answer
    effect: Effect | None = None


def quality(store: Store) -> Quality:
    with store.transaction():
        if (run := store.run()) is None:
            return Quality()
        judgments = store.judgments()
        estimates = (estimate(audit, judgments, run.number) for audit in reversed(store.audits()))
        return Quality(next(filter(None, estimates), None), _effect(store))


def _effect(store: Store) -> Effect | None:
    if len(runs := store.runs()) < 2:
        return None
    before, after = runs[-2:]
    new = [
        judgment.subject
        for judgment in store.in_force()
        if isinstance(judgment.value, Answer) and before.finished <= judgment.when <= after.finished
    ]
    if len(new) < ENOUGH_ANSWERS or (before.words, before.methods) != (after.words, after.methods):
        return None
    changes = store.changes()
    assert changes
    documents = {getattr(question, "document", None) for question in new}
    phrases = {question.phrase.casefold() for question in new if isinstance(question, PhraseQuestion)}
    if store.task().events:
        # A template whose fillers changed is both gained and lost.
        moved = (*changes.templates.gained, *changes.templates.lost)
        changed = len({(item.document, item.group) for item in moved if item.document not in documents})
    else:
        entries, labels = changes.phrases, changes.relevant
        changed = sum(item.text.casefold() not in phrases for item in (*entries.gained, *entries.lost))
        changed += sum(item.document not in documents for item in (*labels.gained, *labels.lost))
    return Effect(len(new), changed, changed < LEAST_EFFECT * len(new))
