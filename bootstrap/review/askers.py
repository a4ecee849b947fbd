"""For each kind of question, which ones would teach the model most."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from bootstrap.arrays import Floats, best_first, locate
from bootstrap.discourse.choices import learn_choosers
from bootstrap.judgments import (
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    Judgments,
    PatternQuestion,
    PhraseQuestion,
    Question,
    TemplateQuestion,
)
from bootstrap.language.columns import codes, incidence
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.slots.lessons import lessons_of
from bootstrap.review.live import Live

PEAK = 0.4  # the chance at which a phrase or a filler is most worth asking about
LEAST_DOUBT = 0.02
COMPANY = 0.5  # a fill joins a question about its sentence if it has this share of the first one's worth
MOST_FILLS = 3
LEAST_MATCHES = 3


@dataclass(frozen=True)
class Proposal:
    question: Question
    expected: float  # the model's chance of a yes


Asker = Callable[[Live, Judgments], Iterator[Proposal]]


def documents(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    for row in best_first(live.fitted.worth).tolist():
        document = live.run.documents[row]
        if (document.text.strip() and live.relevance[row] not in (0, 1)) or not judgments.labels:
            yield Proposal(DocumentQuestion(document.id), float(live.relevance[row]))


def phrases(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    """The phrases with the most doubtful mentions, not counting those inside a likelier phrase."""
    run = live.run
    index, mentions, classified = run.index, run.index.mentions, run.outcome.classified
    if not (classified and run.model.classes):
        return
    names = run.model.classes.names
    rows = np.flatnonzero((live.mention_chances > LEAST_DOUBT) & (classified.typing.given <= 0).all(axis=1))
    rows = rows[np.isin(rows, index.apart(*_likely(live.mention_chances)))]
    chance = live.mention_chances[rows] * classified.cues.share[rows]
    pair = mentions.phrase[rows] * len(names) + classified.cues.likeliest[rows]
    pairs, pair = np.unique(pair, return_inverse=True)
    worth = np.bincount(pair, _doubt(chance))
    asked = [
        (q.phrase, q.class_name)
        for q in (*judgments.answers, *judgments.skipped)
        if isinstance(q, PhraseQuestion)
    ]
    found = locate(index.keys_of([phrase for phrase, _ in asked]), mentions.keys).tolist()
    done = set(zip(found, (name for _, name in asked), strict=True))
    for at in best_first(worth)[: np.count_nonzero(worth > LEAST_DOUBT)].tolist():
        phrase, column = divmod(int(pairs[at]), len(names))
        if (phrase, names[column]) not in done:
            own = rows[pair == at]
            question = PhraseQuestion(index.name(phrase, own), names[column], index.examples(own, 3))
            yield Proposal(question, float(chance[pair == at].mean()))


def fills(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    """The most doubtful fills, the roles in turn, and one question a document."""
    if not (live.offered and live.slots):
        return
    assembler, chances = live.offered.assembler, live.offer_chances
    offers, seen, tokens = assembler.offers, assembler.views.sightings, assembler.index.tokens
    worth = _doubt(chances)
    judged = Judged(tokens, judgments)
    worth[lessons_of(assembler, judged).offer] = 0
    asked = Counter(
        q.document for q in (*judgments.answers, *judgments.skipped) if isinstance(q, TemplateQuestion)
    )
    worth /= 1 + 0.2 * np.array([asked[document.id] for document in tokens.documents])[offers.document]
    ranked = best_first(worth)[: np.count_nonzero(worth > LEAST_DOUBT)]
    turns = zip_longest(
        *(ranked[offers.role[ranked] == role].tolist() for role in range(len(assembler.roles)))
    )
    visited = set()
    for offer in (offer for turn in turns for offer in turn if offer is not None):
        document, event = int(offers.document[offer]), assembler.event_of(offer)
        if document in visited:
            continue
        head = seen.head[assembler.evidence_of(offer)]
        near = np.arange(*np.searchsorted(offers.document, [document, document + 1]))
        near = near[(worth[near] >= COMPANY * worth[offer]) & (offers.entity[near] != offers.entity[offer])]
        company = {offers.entity[offer]: offer}
        for other in near[best_first(worth[near])].tolist():
            beside = tokens.sentence[seen.head[assembler.evidence_of(other)]] == tokens.sentence[head]
            if beside and assembler.event_of(other) == event and len(company) < MOST_FILLS:
                company.setdefault(offers.entity[other], other)
        shown = sorted(
            (assembler.evidence_of(one) for one in company.values()), key=lambda one: seen.start[one]
        )
        asked_fills = tuple(
            Fill(
                assembler.roles[offers.role[seen.offer[one]]].slot,
                *tokens.extent(seen.start[one], seen.end[one]),
            )
            for one in shown
        )
        hit = seen.hit[assembler.views.anchor[offer]]
        sentence = tokens.sentence_extent(assembler.hits.token[hit] if hit >= 0 else head)
        question = TemplateQuestion(
            tokens.documents[document].id, assembler.events[event].name, asked_fills, sentence
        )
        if question not in judgments.skipped:
            visited.add(document)
            yield Proposal(question, float(chances[offer]))


def choices(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    """The least sure values from fixed sets, in documents that report their event only once."""
    run = live.run
    judged = Judged(run.index.tokens, judgments)
    drafts = run.outcome.drafts(run.model, judged) if run.model.choosers else []
    found = []
    for chooser in learn_choosers(run.index, run.model.task.events, drafts, judged.choices()):
        for (document, place), chances in chooser.chances(run.index, drafts, judged.choices()).items():
            template = drafts[document][place]
            if (
                0 < chances.max() < 1 - LEAST_DOUBT
                and sum(t.event == template.event for t in drafts[document]) == 1
            ):
                fill = Fill(chooser.slot, value=chooser.values[chances.argmax()])
                question = TemplateQuestion(
                    run.documents[document].id, template.event, (fill,), template.sentence
                )
                found.append(
                    (template.confidence * (1 - chances.max()), Proposal(question, float(chances.max())))
                )
    return (proposal for _, proposal in sorted(found, key=lambda pair: -pair[0]))


def templates(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    filled = fills(live, judgments)
    return _in_turn(filled, filled, filled, choices(live, judgments))


def patterns(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    """Frequent patterns whose extractions are in doubt: for slots, for classes and for events in turn."""
    return _in_turn(_slot_patterns(live), _class_patterns(live), _event_patterns(live))


def coreferences(live: Live, judgments: Judgments) -> Iterator[Proposal]:
    tokens, chains = live.run.index.tokens, live.run.outcome.chains
    relevant = live.run.outcome.relevance[tokens.document] >= 0.5
    for doubt in sorted(chains.doubts if chains else (), key=lambda doubt: not relevant[doubt.first[0]]):
        document = tokens.documents[tokens.document[doubt.first[0]]].id
        yield Proposal(
            CoreferenceQuestion(document, (tokens.extent(*doubt.first), tokens.extent(*doubt.second))), 0.5
        )


ASKERS: dict[str, Asker] = {
    "document": documents,
    "phrase": phrases,
    "pattern": patterns,
    "template": templates,
    "coreference": coreferences,
}


def _in_turn(*sources: Iterator[Proposal]) -> Iterator[Proposal]:
    return (proposal for turn in zip_longest(*sources) for proposal in turn if proposal)


def _doubt(chances: Floats) -> Floats:
    return np.minimum(chances / PEAK, (1 - chances) / (1 - PEAK))


def _likely(chances: Floats) -> tuple[Floats, Floats]:
    rows = np.flatnonzero(chances > LEAST_DOUBT)
    return rows, chances[rows]


def _doubtful(total: Floats, count: Floats) -> Iterator[tuple[int, int, float]]:
    """Pattern, column and precision, for patterns that are right about half the time, the commonest first."""
    precision = total / np.maximum(count, 1)
    worth = (
        count * np.minimum(precision, 1 - precision) * (precision > 0.25) * (count >= LEAST_MATCHES)
    ).ravel()
    offered = np.flatnonzero(worth)
    for at in offered[best_first(worth[offered])].tolist():
        pattern, column = divmod(at, total.shape[1])
        yield pattern, column, float(precision[pattern, column])


def _class_patterns(live: Live) -> Iterator[Proposal]:
    run = live.run
    index, classified = run.index, run.outcome.classified
    if classified and run.model.classes:
        names, tags, matrix = run.model.classes.names, classified.tags, index.contexts.matrix
        tagged = incidence(
            index.mentions.head[tags.mention], tags.label, (index.tokens.size, len(names)), tags.confidence
        )
        for pattern, column, precision in _doubtful(
            (matrix.T @ tagged).toarray(), matrix.sum(axis=0)[:, None]
        ):
            examples = index.examples(index.extractions(pattern, tags.mention))
            yield Proposal(
                PatternQuestion(index.contexts.pattern.names[pattern], names[column], examples=examples),
                precision,
            )


def _slot_patterns(live: Live) -> Iterator[Proposal]:
    if not live.offered:
        return
    assembler = live.offered.assembler
    index, offers = assembler.index, assembler.offers
    stands = index.contexts.matrix[index.mentions.head[offers.mentions]]
    shape, role = (len(offers.owner), len(assembler.roles)), offers.role[offers.owner]
    chances = live.offer_chances[offers.owner]
    plausible = live.offered.table.cues["kind"][offers.owner] > -1.5
    total, count = (incidence(np.arange(shape[0]), role, shape, w) for w in (chances * plausible, plausible))
    for pattern, column, precision in _doubtful((stands.T @ total).toarray(), (stands.T @ count).toarray()):
        own = np.flatnonzero((stands[:, [pattern]].toarray()[:, 0] > 0) & (role == column) & plausible)
        event, times = Counter(map(assembler.event_of, offers.owner[own].tolist())).most_common(1)[0]
        own = own[[assembler.event_of(offer) == event for offer in offers.owner[own].tolist()]]
        if times >= LEAST_MATCHES:
            names = assembler.events[event].name, assembler.roles[column].slot
            text, examples = index.contexts.pattern.names[pattern], index.examples(offers.mentions[own])
            yield Proposal(PatternQuestion(text, None, *names, examples), precision)


def _event_patterns(live: Live) -> Iterator[Proposal]:
    """Learned triggers, then learned patterns whose verb is no trigger yet: a yes makes them one."""
    run = live.run
    if run.model.events and run.outcome.signalled:
        hits = run.outcome.signalled.hits
        for trigger in run.model.events.triggers.triggers:
            if trigger.trust < 1 and len(words := hits.token[hits.trigger == codes([trigger.phrase])]):
                event, examples = run.model.task.events[trigger.event].name, run.index.word_examples(words)
                yield Proposal(PatternQuestion(trigger.phrase, event=event, examples=examples), trigger.trust)
    if run.ranking and run.outcome.signalled:
        clauses, precision = run.outcome.signalled.clauses, run.ranking.precision
        new = ~np.isin(clauses.verb, run.outcome.signalled.hits.token)
        count = np.bincount(clauses.pattern.ids, new, len(precision))[:, None]
        for pattern, column, _ in _doubtful(0.5 * count * precision, count):
            examples = run.index.word_examples(clauses.verb[clauses.pattern.ids == pattern])
            question = PatternQuestion(
                clauses.pattern.names[pattern], event=run.model.task.events[column].name, examples=examples
            )
            yield Proposal(question, float(precision[pattern, column]))
