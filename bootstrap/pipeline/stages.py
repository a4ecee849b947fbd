"""Run every stage that the task calls for, each on the evidence of those before it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from bootstrap import relevance
from bootstrap.arrays import Floats, best_first
from bootstrap.corpus.duplicates import originals
from bootstrap.discourse.choices import learn_choosers
from bootstrap.discourse.coreference import Resolver
from bootstrap.discourse.roles import roles_of
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Judgments, PhraseQuestion
from bootstrap.language.index import Index
from bootstrap.language.models import find_parser
from bootstrap.language.reading import Reader, unread
from bootstrap.language.tokens import Tokens
from bootstrap.language.workers import CORES, Workers, dismiss_workers
from bootstrap.pipeline import classes, events, rules, slots
from bootstrap.pipeline.analysis import Analysis, by_row, labels_of, overruled
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.model import Model
from bootstrap.pipeline.offering import Scene
from bootstrap.pipeline.run import Run
from bootstrap.pipeline.sampling import sample
from bootstrap.progress import Watcher
from bootstrap.task.spec import Task

FOR_PATTERNS = 200_000  # characters that are parsed, to rank patterns, for a task that is only a filter


def only_filters(task: Task, judgments: Judgments) -> bool:
    return not (task.events or task.seeds or judgments.spans or judgments.classes)


# With one thread, sums run in one order, so the model is the same on any number of cores.
@threadpool_limits.wrap(limits=1)
def run_stages(
    documents: Sequence[Document],
    task: Task,
    judgments: Judgments,
    methods: Mapping[str, str],
    cache: Path | None,
    watcher: Watcher,
    workers: Workers = CORES,
) -> Run:
    distinct, judgments = originals(documents, judgments)
    documents = distinct if only_filters(task, judgments) else sample(distinct, task, judgments)
    texts = [document.titled for document in documents]
    if not any(document.text.strip() for document in documents):
        raise BootstrapError(
            "Every document is empty, so there is nothing to learn from. Add some that have text."
        )
    reader, labels = Reader(task, cache, watcher, workers), labels_of(documents, judgments)
    parser = find_parser(task, watcher).version
    filtering = labels or task.events or only_filters(task, judgments)
    passages = reader.passages(texts) if filtering else unread(texts)
    watcher.begin("Comparing documents")
    collection = relevance.Collection.of(texts, passages)

    def filtered(signals: Floats) -> tuple[relevance.Fitted, Floats]:
        watcher.begin("Finding the relevant documents")
        fitted = relevance.fit(collection, labels, signals, methods["relevance"])
        return fitted, overruled(fitted.relevance, labels)

    signals = np.zeros((len(texts), 0))
    parsed: Sequence[Document] = documents
    if not task.events:
        fitted, relevant = filtered(signals)
        if only_filters(task, judgments):
            rows = _for_patterns(documents, relevant, judgments)
            parsed = documents if len(rows) == len(documents) else [documents[row] for row in rows]

    parses = reader.parse([document.text for document in parsed])
    dismiss_workers()
    tokens = Tokens(parsed, parses)
    del parses  # `tokens` has its own copy
    watcher.begin("Indexing phrases and joining mentions")
    judged = Judged(tokens, judgments)
    links = judged.links()
    resolver = Resolver.fit(tokens, links, judged.clusters(), methods["coreference"])
    class_model = classified = grown = None
    with ThreadPoolExecutor(1) as beside:  # neither needs the other, and both are mostly NumPy's work
        resolving = beside.submit(resolver.resolve, tokens, links)
        index = _index(tokens, task, judged)
        if names := classes.class_names(task, judged):
            watcher.begin("Growing lexicons")
            class_model, classified, grown = classes.learn_classes(
                index, task, judged, rules.other_methods(methods)
            )
    chains = resolving.result()

    ruled = None
    written = rules.learn_rules(index, task, names, classified, judged, reader, methods["tagging"])
    if rule_model := rules.rule_model(task, names, judged, written):
        watcher.begin("Running the rules")
        ruled = rule_model.apply(index, task, names, classified)
        classified = ruled.classified

    event_model = signalled = discovery = None
    if task.events:
        watcher.begin("Growing event patterns")
        clauses = events.clauses_of(index, names, classified, methods["patterns"])
        event_model, discovery = events.learn_events(
            index, task, judged, classified, clauses, collection, labels, methods
        )
        signalled = event_model.apply(index, clauses)
        signals = signalled.signals
        fitted, relevant = filtered(signals)
        event_model = events.with_senses(event_model, index, signalled, relevant)
        signalled = event_model.apply(index, clauses)

    slot_model = offered = None
    unprompted = relevant
    if signalled and roles_of(task):
        watcher.begin("Learning the slots")
        if (stated := by_row(documents, judgments.labels)) != labels:
            unprompted = overruled(
                relevance.fit(collection, stated, signals, methods["relevance"]).relevance, stated
            )
        bound = ruled.for_slots if ruled else classified
        scene = Scene(index, task, names, bound, signalled.hits, chains, relevant, judged)
        slot_model, offered = slots.learn_slots(scene, unprompted, methods)

    model = Model(
        task,
        parser,
        fitted.filter,
        resolver,
        index.grammar,
        class_model,
        event_model,
        slot_model,
        rules=rule_model,
    )
    seen = relevant if parsed is documents else relevant[rows]
    analysis = Analysis(parsed, seen, index, classified, signalled, chains, offered, ruled)
    if any(slot.values for event in task.events for slot in event.slots):
        drafts = analysis.drafts(model, judged)
        model = replace(model, choosers=learn_choosers(index, task.events, drafts, judged.choices()))
    return Run(
        documents,
        judgments,
        methods,
        model,
        index,
        analysis,
        relevant,
        unprompted,
        collection,
        signals,
        fitted,
        grown,
        discovery,
        sorted({one.id for one in distinct} - {one.id for one in documents}),
    )


def _index(tokens: Tokens, task: Task, judged: Judged) -> Index:
    lines = [seed for seeds in task.seeds.values() for seed in seeds]
    answered = [q.phrase for q in judged.judgments.answers if isinstance(q, PhraseQuestion)]
    seeds = [seed.phrase for seed in lines if not seed.negative]
    marked = {tokens.text(*run) for run, _ in judged.spans()}
    return Index.fit(tokens, task.language, seeds, [*answered, *sorted(marked)], judged.marked())


def _for_patterns(documents: Sequence[Document], relevant: Floats, judgments: Judgments) -> list[int]:
    """The likeliest documents in turn with any others, after those whose coreference was judged."""
    judged = judgments.documents_with("coreference")
    pairs = zip(best_first(relevant).tolist(), range(len(documents)), strict=True)
    order = dict.fromkeys(row for pair in pairs for row in pair)
    rows = [row for row, document in enumerate(documents) if document.id in judged]
    size = 0
    for row in order:
        length = len(documents[row].text)
        if row not in rows and (size + length <= FOR_PATTERNS or not size) and documents[row].text.strip():
            rows.append(row)
            size += length
    return sorted(rows)
