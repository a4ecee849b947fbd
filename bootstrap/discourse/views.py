"""All that the slot filler can see of an offer: its salience, its contexts and its looks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats, Ints, group_max, locate, matching, number, ranges, unit
from bootstrap.discourse.habits import Habits
from bootstrap.discourse.naming import named_for
from bootstrap.discourse.offers import Fits, Offers
from bootstrap.discourse.paths import LONGEST_PATH, Paths, find_paths, nearest
from bootstrap.discourse.roles import Role
from bootstrap.evidence import Hits
from bootstrap.language.columns import Features, incidence
from bootstrap.language.index import Index
from bootstrap.language.kinds import Kind

NEIGHBOUR_DIMENSIONS = 32
LOOK_DIMENSIONS = 64
CAPTION_WORDS = 3


@dataclass(frozen=True)
class Sightings:
    """One row for each mention of an offer, and for each pronoun that stands for it."""

    offer: Ints
    start: Ints
    end: Ints
    head: Ints
    hit: Ints  # the nearest trigger of an event that has the role, or -1
    distance: Floats
    gap: Ints
    pronoun: Ints


@dataclass(frozen=True)
class Views:
    """Arrays have a row for each offer."""

    sightings: Sightings
    paths: Paths  # of the sightings
    anchor: Ints  # the sighting nearest a trigger
    cues: dict[str, Floats]
    contexts: Features  # of the sightings
    weight: Floats  # of each sighting
    around: Floats
    looks: Floats
    sentence: Floats
    seed: Ints  # the phrase, if the offer is a seed of its role, or -1


def view(
    index: Index,
    roles: Sequence[Role],
    fits: Fits,
    offers: Offers,
    hits: Hits,
    habits: Habits,
    pronouns: Ints,
    entity_of: Ints,
) -> Views:
    tokens, mentions, size = index.tokens, index.mentions, len(offers)
    seen, paths = _sightings(index, roles, offers, hits, pronouns, entity_of)
    order = np.lexsort((seen.start, seen.distance + 1.5 * seen.pronoun, seen.gap, seen.offer))
    anchor = order[np.unique(seen.offer[order], return_index=True)[1]]
    own = offers.mentions, offers.role[offers.owner]
    first = -offers.highest(-mentions.start[offers.mentions].astype(float), np.int64)
    weight = np.where(seen.start == first[seen.offer], 1, 0.5)
    pool = incidence(seen.offer, np.arange(len(weight)), (size, len(weight)), weight)
    kind, edges = offers.highest(fits.kind[own]), offers.highest(fits.edges[own])
    hit = seen.hit[anchor]
    nearness = np.bincount(seen.offer, np.exp(-seen.distance / 2) * np.where(seen.pronoun, 0.5, 1), size)
    group = number(offers.scope * len(roles) + offers.role)
    ahead = np.cumsum(np.exp(kind + edges), dtype=float) - np.exp(kind + edges)
    cues = {
        "kind": kind,
        "edges": edges,
        "likeness": offers.highest(fits.likeness[own]),
        "mentions": np.log(np.bincount(offers.owner, minlength=size)),
        "nearness": np.log(nearness + 0.05),
        "earliness": -np.log1p(tokens.sentences_before(first)),
        "precedence": -np.log1p(np.maximum(ahead - ahead[np.searchsorted(group, group)], 0)),
        "seed": offers.highest(fits.seed[own]),
        "gap": -0.5 * np.minimum(seen.gap[anchor], 3),
        "sense": np.log(np.append(hits.sense, 1)[hit] + 0.01),
        "closeness": offers.highest(fits.closeness[own]),
        "tagged": offers.highest(fits.tagged[own]),
        "linked": np.exp(-seen.distance[anchor] / 2),
        "argument": seen.distance[anchor] < 1.9,
        "trigger": np.isin(mentions.head[offers.best], hits.token) & ~fits.seed[offers.best, offers.role],
        "no noun": ~tokens.nominal[mentions.head[offers.best]],
        "length": np.log(mentions.end - mentions.start)[offers.best],
        "first sentence": tokens.sentences_before(first) == 0,
    }
    speaks = tokens.has_child(tokens.dep.isin("ccomp"))
    leader = index.contexts.leader[seen.head]
    by_sighting = habits.cues(index, seen.head)
    cues |= {cue: group_max(seen.offer, value, size, -np.inf) for cue, value in by_sighting.items()}
    called = np.zeros(len(seen.head), bool)
    for column, role in enumerate(roles):
        called |= named_for(index, role.slot)[seen.head] & (offers.role[seen.offer] == column)
    cues["called so"] = np.bincount(seen.offer, called, size) > 0
    shares = {
        "speaker": speaks[tokens.head[leader]] & tokens.dep.isin("nsubj")[leader],
        "modifier": tokens.dep.isin("compound", "amod", "nmod", "poss")[seen.head],
        "listed": tokens.dep.isin("conj")[seen.head],
        "introduced": tokens.morph.where(lambda morph: "Definite=Ind" in morph or "NumType=Card" in morph)[
            seen.start - 1
        ],
    }
    cues |= {cue: pool @ value.astype(float) / pool.sum(axis=1) for cue, value in shares.items()}

    vectors = index.vectors[:, :NEIGHBOUR_DIMENSIONS]
    governor = tokens.head[leader]
    governor = np.where(tokens.pos.isin("ADP")[governor], tokens.head[governor], governor)
    beside = (seen.start - 1, np.minimum(seen.end, tokens.size - 1), governor)
    content = np.flatnonzero(~tokens.stop_word & (index.kinds < Kind.LINK) | (index.kinds == Kind.VERB))
    sentences = incidence(tokens.sentence[content], content, (len(tokens.sentence_first), tokens.size))
    return Views(
        seen,
        paths,
        anchor,
        {cue: value.astype(np.float32) for cue, value in cues.items()},
        _contexts(index, seen, paths, hits),
        weight,
        np.hstack([unit(pool @ vectors[at]) for at in beside]),
        np.hstack(
            [index.mean_vectors(offers.best)[:, :LOOK_DIMENSIONS], vectors[mentions.head[offers.best]]]
        ),
        unit(pool @ unit(sentences @ vectors)[tokens.sentence[seen.head]]),
        offers.highest(np.where(fits.seed[own], mentions.phrase[offers.mentions], -1), np.int64),
    )


def _sightings(
    index: Index, roles: Sequence[Role], offers: Offers, hits: Hits, pronouns: Ints, entity_of: Ints
) -> tuple[Sightings, Paths]:
    mentions = index.mentions
    pronouns = pronouns[np.argsort(entity_of[pronouns], kind="stable")]
    pairs = np.unique(np.stack([offers.owner, entity_of[mentions.head[offers.mentions]]]), axis=1)
    owner, chain = pairs[:, pairs[1] >= 0]
    pair, at = matching(chain, entity_of[pronouns])
    offer = np.concatenate([offers.owner, owner[pair]])
    start = np.concatenate([mentions.start[offers.mentions], pronouns[at]])
    end = np.concatenate([mentions.end[offers.mentions], pronouns[at] + 1])
    head = np.concatenate([mentions.head[offers.mentions], pronouns[at]])

    paths = find_paths(index, head, hits)
    hit, distance, gap = np.zeros(len(head), int), np.zeros(len(head)), np.zeros(len(head), int)
    for column, role in enumerate(roles):
        rows = offers.role[offer] == column
        found = nearest(index, head, hits, paths, np.isin(hits.event, role.events))
        hit[rows], distance[rows], gap[rows] = (array[rows] for array in found)
    pronoun = np.arange(len(head)) >= len(offers.owner)
    return Sightings(offer, start, end, head, hit, distance, gap, pronoun), paths


def _contexts(index: Index, seen: Sightings, paths: Paths, hits: Hits) -> Features:
    tokens, contexts = index.tokens, index.contexts
    features = Features(len(seen.head))
    row, link = ranges(contexts.first_link[seen.head], contexts.first_link[seen.head + 1])
    marker = np.where(contexts.marker[link] < 0, 0, tokens.lower.codes[contexts.marker[link]])
    features.add("pattern", contexts.codes[contexts.pattern.ids[link]], rows=row)
    features.add("relation", contexts.relation[link], marker, rows=row)
    above, second = ranges(*(contexts.first_link[contexts.governor[link] + step] for step in (0, 1)))
    features.add("governor's pattern", contexts.codes[contexts.pattern.ids[second]], rows=row[above])
    features.add(
        "relations", marker[above], contexts.relation[link][above], contexts.relation[second], rows=row[above]
    )

    children = np.flatnonzero(tokens.dep.isin("relcl", "acl", "prep", "appos", "poss", "det"))
    children = children[np.argsort(tokens.head[children], kind="stable")]
    row, child = matching(seen.head, tokens.head[children])
    features.add("child", tokens.dep.codes[children[child]], tokens.lemma.codes[children[child]], rows=row)

    short = paths.distance < LONGEST_PATH + 1
    row, trigger = paths.noun[short], hits.trigger[paths.hit[short]]
    before = hits.token[paths.hit[short]] < seen.head[row]
    features.add("path", paths.path[short], rows=row)
    features.add("path to", paths.path[short], trigger, rows=row)
    features.add("side", before, trigger, rows=row)
    features.add("side as", before, trigger, tokens.dep.codes[contexts.leader[seen.head[row]]], rows=row)

    block = np.cumsum(tokens.opens_block[:-1]) - 1
    words = np.where(index.kinds == Kind.NUMBER, tokens.shape.codes, tokens.lower.codes)

    def word(at: Ints) -> Ints:
        within = np.clip(at, 0, tokens.size - 1)
        return np.where((at == within) & (block[within] == block[seen.head]), words[within], 0)

    left, right = word(seen.start - 1), word(seen.end)
    features.add("left", left)
    features.add("right", right)
    features.add("two left", word(seen.start - 2), left)
    features.add("two right", right, word(seen.end + 1))
    kinds = np.append(index.kinds, Kind.EDGE)
    features.add(
        "between", kinds[seen.start - 1] * (left > 0), kinds[seen.end] * (right > 0), left > 0, right > 0
    )
    colons = np.flatnonzero(tokens.word.isin(":"))
    colons = colons[colons - np.flatnonzero(tokens.opens_block)[block[colons]] <= CAPTION_WORDS]
    captioned, first = np.unique(block[colons], return_index=True)
    colon = np.append(colons[first], tokens.size)[locate(block[seen.head], captioned)]
    caption = np.where(colon < seen.start, words[colon - 1], 0)
    features.add("caption", caption)
    features.add("caption and left", caption, left)
    return features
