"""From classes, triggers and relevance to filled slots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from bootstrap.arrays import Codes, Floats, locate
from bootstrap.discourse.coreference import Chains
from bootstrap.discourse.extents import Extents
from bootstrap.discourse.filling import LEAST_FEATURE_COUNT, UNTRIGGERED, Filler, leniency
from bootstrap.discourse.habits import Habits
from bootstrap.discourse.merging import Merger
from bootstrap.discourse.offers import SCOPE, make_offers
from bootstrap.discourse.roles import roles_of
from bootstrap.discourse.table import Table
from bootstrap.discourse.teaching import learn_merger
from bootstrap.discourse.templates import Assembler
from bootstrap.discourse.views import view
from bootstrap.evidence import Hits
from bootstrap.language.columns import codes
from bootstrap.language.index import Index
from bootstrap.language.values import normalise
from bootstrap.patterns.autoslog import autoslog, first_mention
from bootstrap.pipeline.classes import Classified
from bootstrap.pipeline.fits import fits_of
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.rulings import Lessons, lessons_of
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

# A refused pattern is no evidence, but an entity that stands in it may have other evidence.
ACCEPTED_PATTERN, REFUSED_PATTERN = 0.6, -0.5
NEAR, FAR, STEP = 3.0, 9.0, -0.5  # log odds for each step from a trigger, between these two distances

Verdicts = tuple[tuple[str, int, bool], ...]  # a pattern, a role, and whether it is accepted for that role


@dataclass(frozen=True)
class SlotModel:
    extents: Extents
    habits: Habits
    filler: Filler
    merger: Merger
    verdicts: Verdicts


@dataclass(frozen=True)
class Offered:
    """One index's offers, ready to be scored and assembled."""

    assembler: Assembler
    extents: Extents
    habits: Habits
    vocabulary: Codes
    table: Table
    verdicts: Verdicts


def offer(
    index: Index,
    task: Task,
    names: Sequence[str],
    classified: Classified | None,
    hits: Hits,
    chains: Chains,
    relevance: Floats,
    judged: Judged,
    model: SlotModel | None,
    verdicts: Verdicts,
) -> Offered:
    roles = roles_of(task)
    built_in = index.built_in
    fits = fits_of(index, roles, names, classified, judged)
    extents = model.extents if model else Extents.fit(index)
    offers = make_offers(index, roles, fits, extents, chains.entity_of)
    habits = model.habits if model else Habits.fit(index, hits, relevance)
    views = view(index, roles, fits, offers, hits, habits, chains.head[chains.pronoun], chains.entity_of)
    vocabulary = model.filler.vocabulary if model else views.contexts.vocabulary(LEAST_FEATURE_COUNT)

    needs = [
        all(task.events[e].triggers and not task.events[e].one_per_document for e in r.events) for r in roles
    ]
    barred = UNTRIGGERED * (np.array(needs)[offers.role] & (views.sightings.hit[views.anchor] < 0))
    # The parser may take a whole headline for a place. No name or date holds the word that reports the event.
    before = np.searchsorted(hits.token, [index.mentions.start[offers.best], index.mentions.end[offers.best]])
    unseeded = np.array([set(role.classes) <= set(BUILT_IN_CLASSES) for role in roles])[offers.role]
    barred = barred + UNTRIGGERED * (unseeded & (before[0] < before[1]))
    # A story is full of people, places and dates. With no seeds to say more, only those by a trigger are likely.
    steps = np.minimum(views.sightings.distance[views.anchor], FAR) - NEAR
    barred = barred + STEP * np.maximum(steps, 0) * (unseeded & np.array(needs)[offers.role])
    heads = views.sightings.head
    for column, yes in product(range(len(roles)), (True, False)) if verdicts else ():
        judged_so = codes(pattern for pattern, *verdict in verdicts if verdict == [column, yes])
        stands = index.contexts.matrix @ np.isin(index.contexts.codes, judged_so).astype(np.float32) > 0
        found = (
            np.bincount(views.sightings.offer, stands[heads], len(offers)) > 0
            if yes
            else stands[heads[views.anchor]]
        )
        barred = barred + (ACCEPTED_PATTERN if yes else REFUSED_PATTERN) * (found & (offers.role == column))
    named = named_values(index, task)

    @cache
    def value_of(one: int) -> str:
        role, best = roles[offers.role[one]], offers.best[one]
        own = offers.mentions[slice(*np.searchsorted(offers.owner, [one, one + 1]))]
        keys = index.mentions.keys[index.mentions.phrase[own]].tolist()
        if value := next(
            (named[name, key] for key in keys for name in role.classes if (name, key) in named), None
        ):
            return value
        if built_in[best] < 0 or BUILT_IN_CLASSES[built_in[best]] not in role.classes:
            return index.text(best)
        date = index.tokens.documents[offers.document[one]].metadata.get("date")
        return normalise(
            BUILT_IN_CLASSES[built_in[best]], index.text(best), task.language, date and str(date)
        )

    assembler = Assembler(index, task.events, roles, offers, views, hits, value_of)
    return Offered(
        assembler,
        extents,
        habits,
        vocabulary,
        Table.of(roles, offers, views, vocabulary, relevance, barred),
        verdicts,
    )


def learn_slots(
    offered: Offered, relevance: Floats, unprompted: Floats, judged: Judged, merging: str
) -> SlotModel:
    assembler = offered.assembler
    tokens = assembler.index.tokens
    sentences = np.bincount(tokens.document[tokens.sentence_first[:-1]], minlength=len(relevance))
    stories = relevance @ np.maximum(sentences / SCOPE, 1)  # a book has more fillers than an article
    filler = Filler.fit(offered.table, offered.vocabulary, float(stories))
    lessons = lessons_of(assembler, judged)
    model = taught(
        SlotModel(offered.extents, offered.habits, filler, Merger(), offered.verdicts),
        offered,
        lessons,
        unprompted,
    )
    chances = offered.table.chances(model.filler.scores(offered.table))
    merger = Merger(merging, leniency=leniency(len(lessons.offer)))
    return replace(model, merger=learn_merger(assembler, chances, model.filler.cut, lessons.rulings, merger))


def taught(model: SlotModel, offered: Offered, lessons: Lessons, unprompted: Floats) -> SlotModel:
    """`unprompted` is each document's relevance as it would be without the answers about templates.

    A yes makes its document relevant, and the filler must not learn that only such documents have fillers.
    """
    table = offered.table.with_relevance(unprompted[offered.assembler.offers.document])
    filler = replace(model.filler, answers=None)
    return replace(model, filler=filler.corrected(table, lessons.offer, lessons.right, lessons.weight))


def slot_verdicts(index: Index, task: Task, judged: Judged, method: str) -> Verdicts:
    """The user's answers about patterns for slots, over the patterns that `autoslog` proposes."""
    verdicts: dict[tuple[str, int], bool] = {}
    for column, role in enumerate(roles_of(task)):
        events = [task.events[event].name for event in role.events]
        if method == "autoslog":
            verdicts |= {
                (pattern, column): True
                for pattern in autoslog(index, _fillers(index, judged, events, role.slot))
            }
        for question, answer in judged.patterns:
            if question.slot == role.slot and question.event in events:
                verdicts[question.pattern, column] = answer.yes
    return tuple(sorted((*key, yes) for key, yes in verdicts.items()))


def _fillers(index: Index, judged: Judged, events: Sequence[str], slot: str) -> Iterator[int]:
    """The mentions that the user has put in a slot, in imported templates or in answers."""
    for id, templates in judged.judgments.templates.items():
        fillers = (names for key in templates if key.event in events for names in key.slots.get(slot, ()))
        for names in fillers if id in judged.position else ():
            if (mention := first_mention(index, judged.position[id], names)) is not None:
                yield mention
    for question, answer, place, run in judged.fills():
        if (
            answer.yes
            and place not in answer.wrong
            and question.event in events
            and question.fills[place].slot == slot
        ):
            yield int(index.mentions.at(*np.array([run]).T)[0])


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
