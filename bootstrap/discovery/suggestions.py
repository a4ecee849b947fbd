"""For a task that has seeds: more of them, and the classes that it may confuse with its own."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bootstrap.arrays import Ints, best_first, unit
from bootstrap.discovered import SEEDS, Suggestion
from bootstrap.discovery.classes import FAMILIARITY, Classes
from bootstrap.discovery.clusters import Things
from bootstrap.language.index import Index
from bootstrap.task.spec import Task

NEAREST_SEEDS = 3
LEAST_LIKENESS = 0.45  # a suggestion's mean cosine to its nearest seeds
LEAST_RIVALRY = 0.2  # the cosine between a rival's centre and the seeds'
MOST_RIVALS = 2


def suggest(
    index: Index, things: Things, classes: Classes, task: Task, judged: Mapping[str, Sequence[str]]
) -> Iterator[Suggestion]:
    """`judged` holds the phrases that the user has accepted or refused for each class."""

    def among(phrases: Sequence[str]) -> Ints:
        return np.flatnonzero(np.isin(index.mentions.keys[things.phrases], index.keys_of(phrases)))

    given = {name: among(task.phrases(name)) for name in task.seeds}
    if not (given := {name: seeds for name, seeds in given.items() if len(seeds)}):
        return
    seeded = np.concatenate(list(given.values()))
    pool = np.setdiff1d(things.foremost(), seeded)
    likeness = np.column_stack(
        [
            np.sort(things.vectors[pool] @ things.vectors[seeds].T)[:, -NEAREST_SEEDS:].mean(axis=1)
            for seeds in given.values()
        ]
    )
    for column, (name, seeds) in enumerate(given.items()):
        known = among([*(seed.phrase for seed in task.seeds[name]), *judged.get(name, ())])
        own = likeness[:, column]
        fit = np.flatnonzero((own >= likeness.max(axis=1)) & (own > LEAST_LIKENESS) & ~np.isin(pool, known))
        best = pool[fit[best_first(own[fit] + FAMILIARITY * np.log(things.count[pool[fit]]))[:SEEDS]]]
        if len(best):
            yield Suggestion("seeds", name, tuple(map(index.name, things.phrases[best])))
        nearness = classes.centres @ unit(things.vectors[seeds].mean(axis=0))
        rivals = [
            classes.found[k].name
            for k in best_first(nearness)
            if nearness[k] > LEAST_RIVALRY and not np.isin(classes.members[k], [*seeded, *best]).any()
        ]
        if rivals:
            yield Suggestion("rivals", name, tuple(rivals[:MOST_RIVALS]))
