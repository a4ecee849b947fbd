"""From triggers and classes to event patterns and relevant documents, each feeding the other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bootstrap import relevance
from bootstrap.arrays import Bools, Codes, Floats, Ints, locate
from bootstrap.evidence import Hits
from bootstrap.language.columns import Column, codes
from bootstrap.language.index import Index
from bootstrap.patterns import ranking
from bootstrap.patterns.clauses import Clauses, find_clauses
from bootstrap.patterns.qdie import qdie
from bootstrap.patterns.ranking import Ranking
from bootstrap.patterns.subtrees import find_subtrees
from bootstrap.patterns.synonyms import synonyms
from bootstrap.patterns.triggers import LEARNED_TRUST, Trigger, Triggers, density
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.retrieval import Retriever
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

SIGNALS = 2  # the density of triggers, and relevance by the learned patterns
SURE_THING = 0.6  # the confidence from which a tagged word is taken for a thing, and so for no trigger


@dataclass(frozen=True)
class Signalled:
    """What one index's documents show of the events."""

    clauses: Clauses
    hits: Hits
    signals: Floats  # for the filter


@dataclass(frozen=True)
class EventModel:
    triggers: Triggers
    patterns: Codes  # sorted
    precision: Floats  # pattern by event
    vouched: Ints  # for each pattern, the event that the user said it signals, or -1
    method: str  # which decides the form of the patterns

    def apply(self, index: Index, clauses: Clauses) -> Signalled:
        found = locate(clauses.codes, self.patterns)
        vouched = np.append(self.vouched, -1)[found][clauses.pattern.ids]
        hits = self.triggers.find(index, (clauses.verb[vouched >= 0], vouched[vouched >= 0]))
        given = ~np.isin(hits.trigger, codes(t.phrase for t in self.triggers.triggers if t.trust < 1))
        precision = np.vstack([self.precision, np.zeros((1, self.precision.shape[1]))])[found]
        by_patterns = ranking.document_relevance(clauses.matrix, precision).max(axis=1, initial=0)
        return Signalled(
            clauses, hits, np.column_stack([density(index.tokens, hits.token[given]), by_patterns])
        )


def clauses_of(index: Index, names: tuple[str, ...], classified: Classified | None, method: str) -> Clauses:
    """The user's classes generalise a pattern first, and the built-in ones where those are silent."""
    label = np.zeros(index.tokens.size, np.int32)
    built_in = np.flatnonzero(index.built_in >= 0)
    label[index.mentions.head[built_in]] = 1 + index.built_in[built_in]
    if classified:
        tags = classified.tags
        label[index.mentions.head[tags.mention]] = 1 + len(BUILT_IN_CLASSES) + tags.label
    find = find_subtrees if method == "qdie" else find_clauses
    return find(index.contexts, Column(label, ["", *BUILT_IN_CLASSES, *names]))


def learn_events(
    index: Index,
    task: Task,
    judged: Judged,
    classified: Classified | None,
    clauses: Clauses,
    collection: relevance.Collection,
    labels: Mapping[int, bool],
    methods: Mapping[str, str],
) -> tuple[EventModel, Ranking | None]:
    """The filter's first opinion, from the triggers and the labels, starts ExDisco."""
    names = [event.name for event in task.events]
    verdicts, vouched = _verdicts(judged, clauses, names)

    def keeping(precision: Floats) -> EventModel:
        patterns = np.unique(np.concatenate([clauses.codes[precision.any(axis=1)], codes(vouched)]))
        events = np.full(len(patterns), -1)
        events[locate(codes(vouched), patterns)] = list(vouched.values())
        known = np.vstack([precision, np.zeros((1, len(names)))]).astype(np.float32)
        order = np.argsort(clauses.codes)
        rows = np.append(order, -1)[locate(patterns, clauses.codes[order])]
        return EventModel(triggers, patterns, known[rows], events, methods["patterns"])

    triggers = Triggers.fit(index, task.events)
    if methods["patterns"] == "qdie":
        ranked = qdie(clauses, _retrieved(index, task, labels), verdicts)
        return keeping(ranked.precision), ranked
    model = keeping(np.zeros(verdicts.shape))
    if methods["patterns"] in ("autoslog", "autoslog-ts") or not (labels or triggers.triggers):
        return model, None
    seen = model.apply(index, clauses)
    shape = len(index.tokens.documents), len(names)
    start = seen.hits.presence(index.tokens.document, shape)
    ceiling = np.ones(shape[0])
    ceiling[[document for document, yes in labels.items() if not yes]] = 0
    untriggered = [number for number, event in enumerate(task.events) if not event.triggers]
    if methods["patterns"] == "exdisco":
        start[np.ix_([document for document, yes in labels.items() if yes], untriggered)] = 1
        settings = ranking.EXDISCO
    else:
        start[:, untriggered] = 1
        opinion = relevance.fit(collection, labels, seen.signals[:, :1], methods["relevance"])
        start *= opinion.relevance[:, None]
        settings = ranking.CAUTIOUS
        learned = _learned_triggers(index, names, judged, classified, seen.hits, start)
        triggers = Triggers((*triggers.triggers, *learned))
    ranked = ranking.exdisco(clauses.matrix, start * ceiling[:, None], ceiling, verdicts, settings)
    return keeping(settings.learned_trust * ranked.precision), ranked


def with_senses(model: EventModel, index: Index, seen: Signalled, relevant: Floats) -> EventModel:
    return replace(model, triggers=model.triggers.with_senses(index, seen.hits, relevant))


def _verdicts(judged: Judged, clauses: Clauses, names: list[str]) -> tuple[Ints, dict[str, int]]:
    """Pattern by event, with 1 for the user's yes and -1 for no; and the event of each pattern that got a yes."""
    verdicts, vouched = np.zeros((len(clauses.codes), len(names)), int), {}
    for question, answer in judged.patterns:
        if question.event in names and question.slot is None:
            event = names.index(question.event)
            verdicts[clauses.codes == codes([question.pattern])[0], event] = 1 if answer.yes else -1
            if answer.yes:
                vouched[question.pattern] = event
    return verdicts, vouched


def _learned_triggers(
    index: Index,
    names: list[str],
    judged: Judged,
    classified: Classified | None,
    hits: Hits,
    relevant: Floats,
) -> list[Trigger]:
    """Words that are used like the given triggers, but for those that the user has refused."""
    things = np.zeros(index.tokens.size)
    if classified:
        things[index.mentions.head[classified.tags.mention]] = classified.tags.confidence > SURE_THING
    said = {(q.pattern, q.event): answer.yes for q, answer in judged.patterns if q.slot is None}
    return [
        Trigger(one.event, one.lemma, (one.lemma,), 1.0 if verdict else LEARNED_TRUST, one.precision)
        for one in synonyms(index, hits, relevant, things)
        if (verdict := said.get((one.lemma, names[one.event]))) is not False
    ]


def _retrieved(index: Index, task: Task, labels: Mapping[int, bool]) -> Bools:
    """Document by event. The triggers are the keywords; with none, the name and the relevant documents serve."""
    queries = [" ".join(event.triggers) or event.name.replace("_", " ") for event in task.events]
    retriever = Retriever([document.titled for document in index.tokens.documents], queries, task.language)
    found = np.column_stack([retriever.scores(query) > 0 for query in queries])
    untriggered = np.array([not event.triggers for event in task.events])
    for document, yes in labels.items():
        found[document] = yes & (found[document] | untriggered)
    return found
