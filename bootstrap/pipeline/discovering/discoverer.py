"""Run discovery: choose what to read, then find its terms, classes and events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from bootstrap.arrays import Bools, Floats
from bootstrap.discovered import Discovered, Suggestion
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.classes import find_classes
from bootstrap.discovery.clusters import Things
from bootstrap.discovery.events import Combinations, find_events, significance
from bootstrap.discovery.slots import Arguments
from bootstrap.discovery.suggestions import suggest
from bootstrap.discovery.termhood import termhood
from bootstrap.discovery.terms import find_terms
from bootstrap.document import Document
from bootstrap.judgments import Judgments, PhraseQuestion
from bootstrap.language.general import stems
from bootstrap.language.index import Index
from bootstrap.language.reading import Reader
from bootstrap.language.runs import NO_RUNS
from bootstrap.patterns.qdie import tf_idf
from bootstrap.patterns.subtrees import find_subtrees
from bootstrap.patterns.synonyms import synonyms
from bootstrap.patterns.triggers import Triggers
from bootstrap.pipeline.discovering.selection import select
from bootstrap.pipeline.parsing import corpus_tokens
from bootstrap.progress import SILENT, Watcher
from bootstrap.relevance.words import split
from bootstrap.task.spec import Task

LEAST_WORDS = 1_000  # for classes and events
AMPLE_WORDS = 20_000
BACKGROUND = 0.15  # how much a document counts that is not relevant, when phrases are chosen for classes


@dataclass(frozen=True)
class Discoverer:
    documents: Sequence[Document]
    task: Task
    judgments: Judgments
    cache: Path | None
    watcher: Watcher = SILENT

    # With one thread, sums run in one order, so the numbers are the same on any number of cores.
    @threadpool_limits.wrap(limits=1)
    def discover(self, method: str, query: str | None = None, only_terms: bool = False) -> Discovered:
        self.watcher.begin("Choosing what to read")
        chosen = select(self.documents, self.judgments, query, self.task.language)
        relevant, words = chosen.relevant, sum(len(one.text.split()) for one in chosen.documents)
        count = None if relevant is None else int(relevant.sum())
        notes = (*chosen.notes, *_size_notes(words))
        found = Discovered(
            method, query, len(self.documents), len(chosen.documents), words, count, notes=notes
        )
        if not words or not len(candidates := Candidates(self.index(chosen.documents))):
            return found
        chance = termhood(candidates)
        found = replace(found, terms=find_terms(candidates, chance, method, relevant if query else None))
        return (
            found if only_terms or words < LEAST_WORDS else self._grouped(found, candidates, chance, relevant)
        )

    def index(self, documents: Sequence[Document]) -> Index:
        tokens = corpus_tokens(documents, Reader(self.task, self.cache, self.watcher))
        self.watcher.begin("Finding terms")
        return Index.fit(tokens, self.task.language, (), (), NO_RUNS)

    def _grouped(
        self, found: Discovered, candidates: Candidates, chance: Floats, relevant: Bools | None
    ) -> Discovered:
        index = candidates.index
        self.watcher.begin("Clustering classes")
        weights = np.ones(found.read) if relevant is None else np.where(relevant, 1, BACKGROUND)
        things = Things.of(candidates, chance, weights)
        classes = find_classes(candidates, things, relevant)

        self.watcher.begin("Finding events")
        labels = classes.labels(candidates, things)
        arguments, subtrees = Arguments(index, things, labels), find_subtrees(index.contexts, labels)
        score = (
            significance(subtrees.pattern, subtrees.verb, arguments.links.name)
            if relevant is None
            else tf_idf(subtrees, relevant)
        )
        asked = candidates.stem.isin(*stems(split(found.query or ""), self.task.language))
        combinations = Combinations(subtrees.pattern, subtrees.verb, score)
        events = find_events(candidates, arguments, combinations, relevant, asked)

        judged = defaultdict(list)
        for question in self.judgments.answers:
            if isinstance(question, PhraseQuestion):
                judged[question.class_name].append(question.phrase)
        suggestions = (*suggest(index, things, classes, self.task, judged), *self._triggers(index))
        return replace(found, classes=classes.found, events=events, suggestions=suggestions)

    def _triggers(self, index: Index) -> Iterator[Suggestion]:
        """Words that are used like an event's triggers, and in the documents that have those."""
        tokens, events = index.tokens, self.task.events
        hits = Triggers.fit(index, events).find(index, NO_RUNS)
        seen = hits.presence(tokens.document, (len(tokens.documents), len(events)))
        seeds = index.keys_of([seed.phrase for seeds in self.task.seeds.values() for seed in seeds])
        things = np.zeros(tokens.size)
        things[index.mentions.head[np.isin(index.mentions.keys[index.mentions.phrase], seeds)]] = 1
        found = synonyms(index, hits, seen, things)
        for number, event in enumerate(events):
            if words := tuple(one.lemma for one in found if one.event == number):
                yield Suggestion("triggers", event.name, words)


def _size_notes(words: int) -> Iterator[str]:
    if words < LEAST_WORDS:
        yield (
            f"The corpus is too small to find classes or events in: it has {words:,} of the {LEAST_WORDS:,} "
            f"words that they need. Add more documents; results are sound from about {AMPLE_WORDS:,} words."
        )
    elif words < AMPLE_WORDS:
        yield f"With only {words:,} words, these are rough guesses. They are sound from about {AMPLE_WORDS:,}."
