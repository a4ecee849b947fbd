"""The patterns that signal events, fill slots, and mark relevant documents."""

from collections import Counter, defaultdict

import numpy as np

from bootstrap.arrays import best_first, top
from bootstrap.evidence import NEVER
from bootstrap.findings import Loop, RankedPattern, Round
from bootstrap.language.columns import codes, incidence
from bootstrap.methods import AUTO
from bootstrap.patterns.ranking import autoslog_ts
from bootstrap.pipeline.learning.run import Run

MOST_RELEVANCE_PATTERNS = 100
MOST_SLOT_PATTERNS = 20
LEAST_FILLERS = 2


def event_findings(run: Run) -> tuple[list[RankedPattern], list[Loop]]:
    if not (run.ranking and run.outcome.signalled):
        return [], []
    ranking, clauses = run.ranking, run.outcome.signalled.clauses
    hits, triggers = (
        run.outcome.signalled.hits,
        run.model.events.triggers.triggers if run.model.events else (),
    )
    found = []
    for column, event in enumerate(run.model.task.events):
        for trigger in triggers:
            if trigger.event == column and trigger.precision is not None:
                words = hits.token[hits.trigger == codes([trigger.phrase])]
                score = trigger.precision * float(np.log2(max(len(words), 1)))
                found.append(
                    RankedPattern(
                        trigger.phrase,
                        score,
                        "trigger",
                        1,
                        len(words),
                        trigger.precision,
                        event=event.name,
                        source="learned" if trigger.trust < 1 else "user",
                        examples=run.index.word_examples(words),
                    )
                )
        chosen = np.flatnonzero(ranking.round[:, column] != NEVER)
        for pattern in chosen[best_first(ranking.score[chosen, column])]:
            verbs = clauses.verb[clauses.pattern.ids == pattern]
            number = int(ranking.round[pattern, column])
            found.append(
                RankedPattern(
                    clauses.pattern.names[pattern],
                    float(ranking.score[pattern, column]),
                    "qdie" if run.methods["patterns"] == "qdie" else "exdisco",
                    number,
                    len(verbs),
                    float(ranking.precision[pattern, column]),
                    event=event.name,
                    source="learned" if number else "user",
                    examples=run.index.word_examples(verbs),
                )
            )
    found.sort(key=lambda pattern: (pattern.event, -pattern.score))
    rounds = tuple(
        Round(
            "patterns",
            number,
            patterns=tuple(p.pattern for p in found if p.round == number),
            relevant=relevant,
        )
        for number, relevant in enumerate(ranking.relevant, 1)
    )
    return found, [Loop("patterns", run.methods["patterns"], rounds, ranking.stopped)]


def slot_patterns(run: Run) -> list[RankedPattern]:
    """Ranked by RlogF, where a hit is an accepted filler."""
    offered, model = run.outcome.offered, run.model.slots
    if not (offered and model):
        return []
    assembler, contexts = offered.assembler, run.index.contexts
    chances = model.filler.chances(offered.table)
    fillers = defaultdict(list)
    for offer in np.flatnonzero(chances > model.filler.cut).tolist():
        sighting = assembler.evidence_of(offer)
        if links := contexts.links(assembler.views.sightings.head[sighting]):
            fillers[assembler.offers.role[offer], contexts.pattern.ids[links[0]]].append((offer, sighting))
    proposed = {(role, pattern) for pattern, role, yes in model.offerer.verdicts if yes}
    refused = {(role, pattern) for pattern, role, yes in model.offerer.verdicts if not yes}
    counts = contexts.matrix.sum(axis=0)
    ranked = defaultdict(list)
    for (role, pattern), some in fillers.items():
        key = role, contexts.pattern.names[pattern]
        if (len(some) >= LEAST_FILLERS or key in proposed) and key not in refused:
            precision = len(some) / counts[pattern]
            event = Counter(assembler.event_of(offer) for offer, _ in some).most_common(1)[0][0]
            ranked[event, role].append((precision * np.log2(len(some)), pattern, precision, some))
    return [
        RankedPattern(
            contexts.pattern.names[pattern],
            float(score),
            "autoslog"
            if run.methods["patterns"] == "autoslog" and (role, contexts.pattern.names[pattern]) in proposed
            else AUTO,
            1,
            int(counts[pattern]),
            float(precision),
            event=assembler.events[event].name,
            slot=assembler.roles[role].slot,
            examples=run.index.examples(assembler.offers.mentions[[sighting for _, sighting in some]]),
        )
        for event, role in sorted(ranked)
        for score, pattern, precision, some in sorted(ranked[event, role], reverse=True)[:MOST_SLOT_PATTERNS]
    ]


def relevance_patterns(run: Run) -> list[RankedPattern]:
    """AutoSlog-TS, over the documents that the filter and the user hold relevant."""
    relevant = run.outcome.relevance >= 0.5
    if run.methods["patterns"] == "exdisco" or relevant.all():
        return []
    index, contexts = run.index, run.index.contexts
    shape = len(relevant), len(contexts.codes)
    counts = incidence(index.tokens.document[contexts.argument], contexts.pattern.ids, shape)
    score, rate = autoslog_ts(counts, relevant.astype(float))
    # A pattern that is no commoner in relevant documents than in others says nothing, however frequent.
    share = counts.sum(axis=1) @ relevant / max(counts.sum(), 1)
    if run.methods["patterns"] == AUTO:
        # Nor does one that a single story repeats, such as a part of a name.
        score = autoslog_ts(counts.sign(), relevant.astype(float))[0] * (rate > (1 + share) / 2)
        score *= ~np.isin(np.arange(len(score)), contexts.pattern.ids[index.tokens.proper[contexts.governor]])
    tagged = run.outcome.classified.tags.mention if run.outcome.classified else np.zeros(0, int)
    found = []
    for pattern in top(score, MOST_RELEVANCE_PATTERNS):
        matches = index.extractions(pattern, tagged)
        text, count = contexts.pattern.names[pattern], int((contexts.pattern.ids == pattern).sum())
        examples = index.examples(matches)
        found.append(
            RankedPattern(
                text, float(score[pattern]), "autoslog-ts", 1, count, float(rate[pattern]), examples=examples
            )
        )
    return found
