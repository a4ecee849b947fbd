"""From classes, triggers and relevance to the offers for each slot."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from bootstrap.arrays import Codes, Floats
from bootstrap.discourse.coreference import Chains
from bootstrap.discourse.extents import Extents
from bootstrap.discourse.filling import LEAST_FEATURE_COUNT, UNTRIGGERED
from bootstrap.discourse.habits import Habits
from bootstrap.discourse.offers import Offers, make_offers
from bootstrap.discourse.roles import Role, roles_of
from bootstrap.discourse.table import Table
from bootstrap.discourse.templates import Assembler
from bootstrap.discourse.views import Views, view
from bootstrap.evidence import Hits
from bootstrap.language.columns import codes
from bootstrap.language.index import Index
from bootstrap.language.values import normalise
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.classes.given import named_values
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.slots.fits import fits_of
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

# A refused pattern is no evidence, but an entity that stands in it may have other evidence.
ACCEPTED_PATTERN, REFUSED_PATTERN = 0.6, -0.5
NEAR, FAR, STEP = 3.0, 9.0, -0.5  # log odds for each step from a trigger, between these two distances

Verdicts = tuple[tuple[str, int, bool], ...]  # a pattern, a role, and whether it is accepted for that role


@dataclass(frozen=True)
class Scene:
    """What the earlier stages made of one index."""

    index: Index
    task: Task
    names: Sequence[str]  # of the classes
    classified: Classified | None
    hits: Hits
    chains: Chains
    relevance: Floats
    judged: Judged


@dataclass(frozen=True)
class Offerer:
    """What the corpus and the user's patterns teach about offers, before any is scored."""

    extents: Extents
    habits: Habits
    verdicts: Verdicts

    @classmethod
    def fit(cls, scene: Scene, verdicts: Verdicts) -> "Offerer":
        return cls(Extents.fit(scene.index), Habits.fit(scene.index, scene.hits, scene.relevance), verdicts)

    def offer(self, scene: Scene, vocabulary: Codes | None = None) -> "Offered":
        """Without a learned `vocabulary` of contexts, it is that of these offers."""
        index, chains, roles = scene.index, scene.chains, roles_of(scene.task)
        fits = fits_of(index, roles, scene.names, scene.classified, scene.judged)
        offers = make_offers(index, roles, fits, self.extents, chains.entity_of)
        pronouns = chains.head[chains.pronoun]
        views = view(index, roles, fits, offers, scene.hits, self.habits, pronouns, chains.entity_of)
        if vocabulary is None:
            vocabulary = views.contexts.vocabulary(LEAST_FEATURE_COUNT)
        barred = _by_triggers(scene, roles, offers, views) + _by_verdicts(index, offers, views, self.verdicts)
        assembler = Assembler(
            index, scene.task.events, roles, offers, views, scene.hits, _values(scene, roles, offers)
        )
        return Offered(
            assembler, vocabulary, Table.of(roles, offers, views, vocabulary, scene.relevance, barred)
        )


@dataclass(frozen=True)
class Offered:
    """One index's offers, ready to be scored and assembled."""

    assembler: Assembler
    vocabulary: Codes
    table: Table


def _by_triggers(scene: Scene, roles: Sequence[Role], offers: Offers, views: Views) -> Floats:
    """Log odds against each offer, for where it stands from the triggers."""
    mentions, events = scene.index.mentions, scene.task.events
    needs = [
        all(events[e].triggers and not events[e].one_per_document for e in role.events) for role in roles
    ]
    needy = np.array(needs)[offers.role]
    unseeded = np.array([set(role.classes) <= set(BUILT_IN_CLASSES) for role in roles])[offers.role]
    barred = UNTRIGGERED * (needy & (views.sightings.hit[views.anchor] < 0))
    # The parser may take a whole headline for a place. No name or date holds the word that reports the event.
    before = np.searchsorted(scene.hits.token, [mentions.start[offers.best], mentions.end[offers.best]])
    barred = barred + UNTRIGGERED * (unseeded & (before[0] < before[1]))
    # A story is full of people, places and dates. With no seeds to say more, only those by a trigger are likely.
    steps = np.minimum(views.sightings.distance[views.anchor], FAR) - NEAR
    return np.asarray(barred + STEP * np.maximum(steps, 0) * (unseeded & needy))


def _by_verdicts(index: Index, offers: Offers, views: Views, verdicts: Verdicts) -> Floats:
    """Log odds for each offer, from the judged patterns that it stands in."""
    odds, seen = np.zeros(len(offers)), views.sightings
    for column, yes in product(sorted({column for _, column, _ in verdicts}), (True, False)):
        judged_so = codes(pattern for pattern, *verdict in verdicts if verdict == [column, yes])
        stands = (index.contexts.matrix @ np.isin(index.contexts.codes, judged_so).astype(np.float32) > 0)[
            seen.head
        ]
        found = np.bincount(seen.offer, stands, len(offers)) > 0 if yes else stands[views.anchor]
        odds += (ACCEPTED_PATTERN if yes else REFUSED_PATTERN) * (found & (offers.role == column))
    return odds


def _values(scene: Scene, roles: Sequence[Role], offers: Offers) -> Callable[[int], str]:
    """An offer's value: the user's name for it, or else its normal form, or else its text."""
    index, language, named = scene.index, scene.task.language, named_values(scene.index, scene.task)

    @cache
    def value_of(one: int) -> str:
        role, best = roles[offers.role[one]], offers.best[one]
        own = offers.mentions[slice(*np.searchsorted(offers.owner, [one, one + 1]))]
        keys = index.mentions.keys[index.mentions.phrase[own]].tolist()
        if value := next(
            (named[name, key] for key in keys for name in role.classes if (name, key) in named), None
        ):
            return value
        if (kind := index.built_in[best]) < 0 or BUILT_IN_CLASSES[kind] not in role.classes:
            return index.text(best)
        date = index.tokens.documents[offers.document[one]].metadata.get("date")
        return normalise(BUILT_IN_CLASSES[kind], index.text(best), language, date and str(date))

    return value_of
