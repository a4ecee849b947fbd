"""How well each mention suits each role, from what the lexicons and the tagger made of it."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy.special import log_expit, logit

from bootstrap.arrays import Floats, in_threads
from bootstrap.discourse.offers import Fits
from bootstrap.discourse.roles import Role
from bootstrap.evidence import SEED
from bootstrap.language.index import Index
from bootstrap.language.kinds import Kind
from bootstrap.language.runs import Run, as_runs
from bootstrap.language.spelling import LONGEST_PHRASE
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.judged import Judged
from bootstrap.task.spec import BUILT_IN_CLASSES

SLOPE, MIDPOINT = 6.0, 0.75  # of the curve from likeness to the chance of being of a slot's class
CLOSENESS = 0.3
STRANGERS, TWINS = 0.4, 0.7  # kinships of classes
RIVAL_SEED = -5.0  # for a seed of another class
NAMELESS = -3.5  # for a common phrase in a class of names, such as "its cable business" among companies
NEVER = -30.0
UNTAGGED = 1e-3  # the least chance that a tagger which learned from mark-up is taken to give
LEAST_CONFIRMED = -1.5
VIEWS = 6  # the fields of `Fits`


def fits_of(
    index: Index, roles: Sequence[Role], names: Sequence[str], classified: Classified | None, judged: Judged
) -> Fits:
    """A role takes each mention as the class of its own that suits it best."""
    size = len(index.mentions)

    def of_class(name: str) -> Floats:
        if classified and name in names:
            return _seeded(index, classified, names.index(name))
        table = np.zeros((VIEWS, size), np.float32)
        table[0] = NEVER * (index.built_in != (*BUILT_IN_CLASSES, name).index(name))
        return table

    wanted = sorted({name for role in roles for name in role.classes})
    by_class = dict(zip(wanted, in_threads(of_class, wanted), strict=True))
    # A role's values lie together.
    tables = np.zeros((len(roles), VIEWS, size), np.float32).transpose(1, 2, 0)
    for column, role in enumerate(roles):
        options = (by_class[name] for name in role.classes)
        tables[:, :, column] = reduce(lambda a, b: np.where(b[0] + b[1] > a[0] + a[1], b, a), options)
    confirmed = [
        (run, [column for column, role in enumerate(roles) if role.slot == slot])
        for _, slot, run in judged.confirmed()
    ]
    _impose(index, tables, confirmed)
    return Fits(tables[0], tables[1], tables[2], tables[3], tables[4], tables[5] > 0)


def _impose(index: Index, tables: Floats, confirmed: Sequence[tuple[Run, list[int]]]) -> None:
    """Make each confirmed run an offer, and no run that overlaps it.

    Its scores rise no more than they must: the filler learns from how far they fell short.
    """
    mentions = index.mentions
    own = mentions.at(*as_runs(run for run, _ in confirmed))
    kept = [np.maximum(tables[:2, mention], LEAST_CONFIRMED) for mention in own]
    for (start, end), columns in confirmed:
        near = np.arange(*np.searchsorted(mentions.start, [start - LONGEST_PHRASE, end]))
        tables[0, near[mentions.end[near] > start, None], columns] = NEVER
    for mention, scores, (_, columns) in zip(own, kept, confirmed, strict=True):
        tables[:2, mention, columns] = scores[:, columns]


def _seeded(index: Index, classified: Classified, column: int) -> Floats:
    typing, mentions = classified.typing, index.mentions
    given = typing.given[:, column]
    # Buyers and sellers are all companies: a name or a number that is like either is like both. But a common
    # noun, such as "gunman", carries its role with it.
    neutral = index.named | (index.kinds[mentions.start] == Kind.NUMBER)
    kin = np.clip((typing.kinship[column] - STRANGERS) / (TWINS - STRANGERS), 0, 1) * neutral[:, None]
    own = np.where(
        typing.given > 0,
        np.maximum(typing.likeness, np.where(typing.given == SEED, 1, MIDPOINT)),
        typing.likeness,
    )
    likeness = SLOPE * ((own[:, [column]] + kin * (own - own[:, [column]])).max(axis=1) - MIDPOINT)
    likeness += CLOSENESS * typing.closeness[:, column]
    likeness += RIVAL_SEED * ((typing.given == SEED) * (1 - kin)).max(axis=1) * (given <= 0)
    # As in "10 Oak Road".
    numbered = (index.kinds[mentions.start] == Kind.NUMBER) & index.tokens.proper[mentions.end - 1]
    nameless = typing.of_names[column] & ~(index.named | numbered | (given > 0))
    telling = (given == SEED) & (index.named | (mentions.end - mentions.start > 1))
    views = (
        np.where(given >= 0, log_expit(likeness) + NAMELESS * nameless, NEVER),
        np.minimum(classified.fitness[:, column] + telling, 0),
        np.minimum(likeness, 3) / 1.5,
        typing.closeness[:, column],
        classified.tags.chance,
        given == SEED,
    )
    table = np.stack(views, dtype=np.float32, casting="unsafe")
    if taught := classified.taught[column]:
        # Mark-up says better than likeness which mentions are of the class, and where they end.
        odds = logit(
            np.clip(classified.tags.chance * (classified.tags.likeliest == column), UNTAGGED, 1 - UNTAGGED)
        )
        learned = np.where(given >= 0, log_expit(odds), NEVER), 0 * odds, np.minimum(odds, 3) / 1.5
        table[:3] += taught * (np.stack(learned) - table[:3])
    return table
