"""The user's seeds, answers and marks, as keys of the phrases of each class."""

from collections.abc import Iterable, Sequence

import numpy as np

from bootstrap.arrays import Codes, Ints, locate
from bootstrap.evidence import Given, Markup
from bootstrap.language.columns import codes
from bootstrap.language.index import Index
from bootstrap.language.runs import Run, as_runs
from bootstrap.overruling.spans import implied_phrases
from bootstrap.pipeline.classes.markup import marked_phrases
from bootstrap.pipeline.judged import Judged
from bootstrap.task.spec import Task


def given_phrases(
    index: Index, task: Task, names: Sequence[str], judged: Judged, markup: Markup, hidden: Ints
) -> Given:
    """All that the user has said, but for their marks in the `hidden` tokens."""
    tokens = index.tokens
    shown = np.ones(tokens.size, bool)
    shown[hidden] = False
    unseen = set(tokens.document[hidden].tolist())
    documents = [document for row, document in enumerate(tokens.documents) if row not in unseen]
    phrases = judged.phrases + implied_phrases(judged.judgments, documents, task)

    def keys(name: str, yes: bool) -> Codes:
        return index.keys_of(
            [q.phrase for q, answer in phrases if q.class_name == name and answer.yes == yes]
        )

    def spelled(runs: Iterable[Run]) -> Codes:
        return index.spelling.keys(*as_runs(run for run in runs if shown[run[0]]))

    def confirmed(name: str) -> Codes:
        """Fillers that the user has confirmed in a slot that takes this class alone."""
        slots = {(e.name, slot.name) for e in task.events for slot in e.slots if slot.classes == (name,)}
        return spelled(run for event, slot, run in judged.confirmed() if (event, slot) in slots)

    verdicts = np.zeros((len(index.contexts.codes), len(names)), np.int8)
    for question, answer in judged.patterns:
        if question.class_name in names:
            found = index.contexts.codes == codes([question.pattern])[0]
            verdicts[found, names.index(question.class_name)] = 1 if answer.yes else -1
    typed = [index.keys_of(task.phrases(name)) for name in names]
    read = shown & np.isin(tokens.document, markup.documents)
    marked, unmarked = marked_phrases(index, markup.marks, read, typed)
    singles = [(run, name) for run, name in judged.single_spans() if not read[run[0]]]
    for column, name in enumerate(names):
        marked[column] = np.union1d(marked[column], spelled(run for run, label in singles if label == name))
    return Given(
        typed,
        [index.keys_of(task.phrases(name, negative=True)) for name in names],
        [np.concatenate([keys(name, True), confirmed(name)]) for name in names],
        [keys(name, False) for name in names],
        marked,
        unmarked,
        verdicts,
    )


def named_values(index: Index, task: Task) -> dict[tuple[str, int], str]:
    """The user's `=>` values, by class and key."""
    valued = [(name, seed) for name, seeds in task.seeds.items() for seed in seeds if seed.value]
    keys = index.keys_of([seed.phrase for _, seed in valued])
    present = locate(keys, index.mentions.keys) >= 0
    return {
        (name, key): str(seed.value)
        for (name, seed), key, here in zip(valued, keys.tolist(), present, strict=True)
        if here
    }
