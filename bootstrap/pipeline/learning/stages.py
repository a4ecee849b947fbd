"""Run every stage that the task calls for, each on the evidence of those before it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from bootstrap.arrays import Floats
from bootstrap.corpus.duplicates import originals
from bootstrap.discourse.choices import learn_choosers
from bootstrap.discourse.coreference import Resolver
from bootstrap.discourse.roles import roles_of
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Judgments
from bootstrap.language.index import Index
from bootstrap.language.models import find_parser
from bootstrap.language.reading import Reader
from bootstrap.language.workers import CORES, Workers
from bootstrap.lexicon.learning import Grown
from bootstrap.patterns.ranking import Ranking
from bootstrap.pipeline.classes.model import class_names, learn_classes
from bootstrap.pipeline.events import clauses_of, learn_events, with_senses
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.learning.filtering import Filtered, Filtering, only_filters
from bootstrap.pipeline.learning.run import Run
from bootstrap.pipeline.learning.sampling import for_patterns, sample
from bootstrap.pipeline.model import Model
from bootstrap.pipeline.outcome import Outcome
from bootstrap.pipeline.parsing import corpus_tokens
from bootstrap.pipeline.rules import learn_rules, other_methods, rule_model
from bootstrap.pipeline.slots.model import learn_slots
from bootstrap.progress import Watcher
from bootstrap.relevance import Filter
from bootstrap.task.spec import Task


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
    filter_alone = only_filters(task, judgments)
    documents = distinct if filter_alone else sample(distinct, task, judgments)
    if not any(document.text.strip() for document in documents):
        raise BootstrapError(
            "Every document is empty, so there is nothing to learn from. Add some that have text."
        )
    reader, parser = Reader(task, cache, watcher, workers), find_parser(task, watcher).version
    filtering = Filtering(documents, judgments, reader, methods["relevance"])
    # Where there are events, the filter waits for their signals.
    filtered = None if task.events else filtering.fit(np.zeros((len(documents), 0)))
    rows = list(range(len(documents)))
    if filtered and filter_alone:
        rows = for_patterns(documents, filtered.relevance, judgments)
    judged = Judged(corpus_tokens([documents[row] for row in rows], reader), judgments)

    stages = _Stages(reader, parser, judged, methods)
    stages.add_rules()
    filtered = filtered or stages.add_events(filtering)
    stages.add_filter(filtered.fitted.filter, filtered.relevance[rows])
    unprompted = stages.add_slots(filtering, filtered) if roles_of(task) else filtered.relevance
    stages.add_choices()
    return Run(
        documents=documents,
        judgments=judgments,
        methods=methods,
        model=stages.model,
        index=stages.index,
        outcome=stages.outcome,
        collection=filtering.collection,
        filtered=filtered,
        unprompted=unprompted,
        grown=stages.grown,
        ranking=stages.ranking,
        unsampled=sorted({one.id for one in distinct} - {one.id for one in documents}),
    )


class _Stages:
    """It starts with coreference and the classes. Each step then adds to the model and to its outcome."""

    def __init__(self, reader: Reader, parser: str, judged: Judged, methods: Mapping[str, str]) -> None:
        self._reader, self._judged, self._methods = reader, judged, methods
        self._task = task = reader.task
        self._begin = reader.watcher.begin
        self.grown: Grown | None = None
        self.ranking: Ranking | None = None
        self._begin("Indexing phrases and joining mentions")
        tokens, links = judged.tokens, judged.links()
        resolver = Resolver.fit(tokens, links, judged.clusters(), methods["coreference"])
        classes = classified = None
        with ThreadPoolExecutor(1) as beside:  # neither needs the other, and both are mostly NumPy's work
            chains = beside.submit(resolver.resolve, tokens, links)
            self.index = index = _index(task, judged)
            if class_names(task, judged):
                self._begin("Growing lexicons")
                classes, classified, self.grown = learn_classes(index, task, judged, other_methods(methods))
        self.model = Model(task, parser, Filter.open(), resolver, index.grammar, classes)
        unfiltered = np.ones(len(tokens.documents))
        self.outcome = Outcome(tokens.documents, unfiltered, index, classified, chains=chains.result())

    def add_rules(self) -> None:
        index, task, names, classified = self.index, self._task, self.model.names, self.outcome.classified
        method = self._methods["tagging"]
        written = learn_rules(index, task, names, classified, self._judged, self._reader, method)
        if rules := rule_model(task, names, self._judged, written):
            self._begin("Running the rules")
            ruled = rules.apply(index, task, names, classified)
            self.model = replace(self.model, rules=rules)
            self.outcome = replace(self.outcome, classified=ruled.classified, ruled=ruled)

    def add_events(self, filtering: Filtering) -> Filtered:
        """The patterns feed the filter, and the filter then tells the triggers' senses apart."""
        self._begin("Growing event patterns")
        index, classified, methods = self.index, self.outcome.classified, self._methods
        clauses = clauses_of(index, self.model.names, classified, methods["patterns"])
        events, self.ranking = learn_events(
            index,
            self._task,
            self._judged,
            classified,
            clauses,
            filtering.collection,
            filtering.labels,
            methods,
        )
        signalled = events.apply(index, clauses)
        filtered = filtering.fit(signalled.signals)
        events = with_senses(events, index, signalled, filtered.relevance)
        self.model = replace(self.model, events=events)
        self.outcome = replace(self.outcome, signalled=events.apply(index, clauses))
        return filtered

    def add_filter(self, filter: Filter, relevance: Floats) -> None:
        self.model = replace(self.model, filter=filter)
        self.outcome = replace(self.outcome, relevance=relevance)

    def add_slots(self, filtering: Filtering, filtered: Filtered) -> Floats:
        """Returns the unprompted relevance that the slots were taught with."""
        self._begin("Learning the slots")
        unprompted = filtering.unprompted(filtered)
        slots, offered = learn_slots(self.outcome.scene(self.model, self._judged), unprompted, self._methods)
        self.model = replace(self.model, slots=slots)
        self.outcome = replace(self.outcome, offered=offered)
        return unprompted

    def add_choices(self) -> None:
        events, judged = self._task.events, self._judged
        if any(slot.values for event in events for slot in event.slots):
            drafts = self.outcome.drafts(self.model, judged)
            self.model = replace(
                self.model, choosers=learn_choosers(self.index, events, drafts, judged.choices())
            )


def _index(task: Task, judged: Judged) -> Index:
    seeds = [phrase for name in task.seeds for phrase in task.phrases(name)]
    answered = [question.phrase for question, _ in judged.phrases]
    marked = sorted({judged.tokens.text(*run) for run, _ in judged.spans()})
    return Index.fit(judged.tokens, task.language, seeds, [*answered, *marked], judged.marked())
