"""Learn to merge: from the corpus, from the user's answers, and from imported templates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.discourse.affinity import AFFINITY
from bootstrap.discourse.drafts import Draft, Key, Rulings, weigh
from bootstrap.discourse.kinship import Kinship, doers, slot_company, vaguer_events
from bootstrap.discourse.merging import Cues, Merger, mergeable, relations, table_of
from bootstrap.discourse.partials import Gatherer, Story
from bootstrap.discourse.tree import Tree
from bootstrap.regression import fit_logistic
from bootstrap.task.spec import Event

RIDGE = 10.0  # how firmly the weights are held to their defaults
AFFINITY_RIDGE = 60.0  # only partial templates with a right filler can be judged, and they are not typical
WRONG_MERGE = 3  # a wrong merge loses a whole event, so it costs as much as so many missed ones
ENOUGH_PAIRS = 100  # judged pairs, from which a tree is grown without the default's help
CONFIDENT = 0.5  # the log odds, either way, at which the default's decision is an example

Example = tuple[Cues, bool]


def learn_merger(gatherer: Gatherer, chances: Floats, cut: float, rulings: Rulings, merger: Merger) -> Merger:
    """The stories are read without the rulings, which would give away the answers to be learned."""
    events = gatherer.events
    stories = list(gatherer.stories(chances, merger.cuts(cut, gatherer.roles, events), Rulings()))
    partials = [partial for story in stories for partial in story.partials]
    vaguer = vaguer_events(gatherer.index.tokens, events, gatherer.hits)
    merger = replace(merger, kinship=Kinship(vaguer, slot_company(partials), doers(partials)))
    return taught_merger(merger, stories, events, rulings)


def taught_merger(
    merger: Merger, stories: Sequence[Story], events: Sequence[Event], rulings: Rulings
) -> Merger:
    keyed = [
        (story, rulings.imported[story.document]) for story in stories if story.document in rulings.imported
    ]
    merges = [example for story, keys in keyed for example in _merges(merger, story, events, keys)]
    pairs = [
        (cues, any({end.offer for end in pair.fills} <= key.offers for key in keys))
        for story, keys in keyed
        for pair, cues in relations(story, events)
    ]
    merger = replace(
        merger,
        affinity=_corrected(merger.affinity, merges, AFFINITY_RIDGE),
        pairing=_corrected(merger.pairing, pairs),
    )
    if merger.method == "wrap-up":
        merges += [one for story in stories for one in _accepted_merges(merger, story, events, rulings)]
        if len(merges) < ENOUGH_PAIRS:
            merges += [one for story in stories for one in _confident_merges(merger, story, events)]
        merger = replace(merger, tree=_tree(merges))
    real = [example for story, keys in keyed for example in _real(merger, story, events, keys)]
    return replace(merger, worth=_corrected(merger.worth, real))


def _homes(draft: Draft, keys: Sequence[Key]) -> set[int]:
    return {at for at, key in enumerate(keys) if any(fill.offer in key.offers for fill in draft.fills)}


def _merges(merger: Merger, story: Story, events: Sequence[Event], keys: Sequence[Key]) -> Iterator[Example]:
    parts = mergeable(story, events)
    homes = [_homes(part, keys) for part in parts]
    for a, b, cues in merger.candidates(parts, events):
        if homes[a] and homes[b]:
            same = bool(homes[a] & homes[b])
            yield from [(cues, same)] * (1 if same else WRONG_MERGE)


def _accepted_merges(
    merger: Merger, story: Story, events: Sequence[Event], rulings: Rulings
) -> Iterator[Example]:
    """Two answers may be about one event, so answers show only what belongs together."""
    own = {at for p in story.partials for fill in p.fills for at in rulings.keys.get(fill.offer, ())}
    keys = [rulings.accepted[at] for at in sorted(own)]
    return (example for example in (_merges(merger, story, events, keys) if keys else ()) if example[1])


def _confident_merges(merger: Merger, story: Story, events: Sequence[Event]) -> Iterator[Example]:
    for *_, cues in merger.candidates(mergeable(story, events), events):
        if abs(odds := weigh(merger.affinity, cues)) > CONFIDENT:
            yield cues, odds > 0


def _real(merger: Merger, story: Story, events: Sequence[Event], keys: Sequence[Key]) -> Iterator[Example]:
    """Each of the user's templates makes one draft of its type real, and those that share fillers choose first."""
    free = set(range(len(keys)))
    drafts = merger.drafts(story, events)
    for draft, cues in sorted(drafts, key=lambda one: (not _homes(one[0], keys), -one[1]["mass"])):
        fitting = {at for at in free if keys[at].event == draft.event}
        free.discard(min(fitting & _homes(draft, keys) or fitting, default=-1))
        yield cues, bool(fitting)


def _corrected(weights: Cues, examples: Sequence[Example], ridge: float = RIDGE) -> Cues:
    if not examples:
        return weights
    table, usual = table_of([cues for cues, _ in examples], weights), np.array(list(weights.values()))
    right = np.array([yes for _, yes in examples])
    change = fit_logistic([table], right, ridge, offset=table @ usual, intercept=0).weights
    return dict(zip(weights, (usual + change).tolist(), strict=True))


def _tree(examples: Sequence[Example]) -> Tree | None:
    """With examples of only one kind, there is nothing for a tree to decide."""
    same = np.array([yes for _, yes in examples], bool)
    if same.all() or not same.any():
        return None
    return Tree.fit(table_of([cues for cues, _ in examples], AFFINITY), same, np.zeros(len(same)))
