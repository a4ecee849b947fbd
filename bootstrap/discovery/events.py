"""Candidate events: verbs of one meaning, with the classes that fill their arguments."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, best_first, top, unit
from bootstrap.discovered import Example, FoundEvent
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.clusters import alike
from bootstrap.discovery.slots import Arguments
from bootstrap.excerpts import ellipses, sentence_around, unwrapped
from bootstrap.language.columns import Column, combine, incidence

LEAST_USES = 3
MOST_VERBS = 600
MOST_EVENTS = 60
MOST_TRIGGERS = 5
SAME_MEANING = 0.55  # the least cosine between any two verbs of one event
FRAME_WEIGHT = 0.25  # the share of that cosine that comes from their arguments' classes
KINSHIP = 0.6  # the least cosine of a noun to the verb whose stem it has
EVERYDAY = 5.3  # on the Zipf scale: a verb as common as this has too many meanings to be a trigger
LEAST_KEYNESS = 0.3  # that of a verb which is no commoner here than in general language
MOST_CLAUSAL = 0.3  # the share of a verb's uses that may govern a clause, as "say" and "try" do
PATTERNS, EXAMPLES, REACH = 5, 3, 110


@dataclass(frozen=True)
class Combinations:
    """One row for each match of a pattern of a verb and its arguments."""

    pattern: Column
    verb: Ints
    score: Floats  # for each distinct pattern


def significance(pattern: Column, verb: Ints, names: Column) -> Floats:
    """Each pattern's count, times the log of how much likelier its arguments are with its verb than with any."""
    first = np.unique(pattern.ids, return_index=True)[1]
    own = zip(pattern.names, names.take(verb[first]), strict=True)
    frame = Column.of(f" {text} ".replace(f" {name} ", " _ ", 1) for text, name in own).ids
    count, name = np.bincount(pattern.ids), names.ids[verb[first]]
    expected = np.bincount(frame, count)[frame] * np.bincount(name, count)[name] / max(len(verb), 1)
    return count * (count > 1) * np.log(count / expected)


def find_events(
    candidates: Candidates,
    arguments: Arguments,
    combinations: Combinations,
    relevant: Bools | None,
    asked: Bools,
) -> tuple[FoundEvent, ...]:
    """The most telling first, after any whose verb is among the tokens that a query has `asked` for."""
    index, names = candidates.index, arguments.links.name
    tokens = index.tokens
    verbal = tokens.pos.isin("VERB") & ~tokens.dep.isin("amod", "prep", "case")  # not "armed", "according"
    at = np.flatnonzero(verbal & tokens.lemma.where(str.isalpha))
    uses = incidence(names.ids[at], at, (len(names.names), tokens.size))
    worth = _worth(candidates, arguments, at, relevant)
    worth += worth.max(initial=0) * (uses @ asked.astype(float) >= LEAST_USES)
    verbs = top(worth, MOST_VERBS)
    vectors = unit(uses[verbs] @ index.vectors)
    frames = unit(np.sqrt((uses[verbs] @ arguments.frames()).toarray()))
    meaning = alike(
        np.hstack([(1 - FRAME_WEIGHT) ** 0.5 * vectors, FRAME_WEIGHT**0.5 * frames]), SAME_MEANING
    )
    found: list[FoundEvent] = []
    for group in best_first(np.bincount(meaning, worth[verbs] ** 2)):
        own = np.flatnonzero(meaning == group)[:MOST_TRIGGERS]
        hits = np.sort(uses[verbs[own]].indices)
        hits = hits if relevant is None else hits[relevant[tokens.document[hits]]]
        if not (slots := arguments.slots(hits)):
            continue
        triggers = _triggers(candidates, names, uses.indices[uses.indptr[verbs[own]]], vectors[own])
        found.append(
            FoundEvent(
                len(found) + 1,
                triggers[0].replace(" ", "_"),
                triggers,
                len(hits),
                len(np.unique(tokens.document[hits])),
                slots,
                _patterns(combinations, hits),
                tuple(_example(candidates, verb) for verb in arguments.fullest(hits, slots, EXAMPLES)),
            )
        )
        if len(found) == MOST_EVENTS:
            break
    return tuple(found)


def _worth(candidates: Candidates, arguments: Arguments, at: Ints, relevant: Bools | None) -> Floats:
    """A verb is worth more the more it is used, with typed arguments, and more than elsewhere."""
    tokens, names = candidates.index.tokens, arguments.links.name
    verb, size = names.ids[at], len(names.names)
    count = np.bincount(verb, minlength=size)

    def mean(values: Floats) -> Floats:
        return np.bincount(verb, values[at], size) / np.maximum(count, 1)

    clausal = tokens.has_child(tokens.dep.isin("ccomp", "xcomp"))
    phrasal = np.array([" " in name for name in names.names])
    specific = phrasal | ((mean(tokens.stop_word) < 0.5) & (mean(candidates.general) < EVERYDAY))
    keyness = np.maximum(mean(candidates.contrast) * ~phrasal, 0) + LEAST_KEYNESS
    counted = at
    if relevant is not None:
        inside = relevant[tokens.document]
        lift = (count * mean(inside) / inside.mean() + LEAST_USES) / (count + LEAST_USES)
        keyness, counted = keyness * lift, at[inside[at]]
    # Boilerplate repeats a verb among the same words, and counts once.
    wording = combine("near", *(tokens.lower.codes[(counted + step) % tokens.size] for step in range(-2, 3)))
    used = np.bincount(names.ids[counted[np.unique(wording, return_index=True)[1]]], minlength=size)
    fit = specific & (used >= LEAST_USES) & (mean(clausal) < MOST_CLAUSAL)
    return fit * np.sqrt(used) * keyness * mean(arguments.substance())


def _triggers(candidates: Candidates, names: Column, verbs: Ints, vectors: Floats) -> tuple[str, ...]:
    """The verbs, of which `verbs` has a token each, and then their nouns."""
    tokens = candidates.index.tokens
    nouns = np.flatnonzero(tokens.pos.isin("NOUN") & ~tokens.proper)
    words = [_spelled(candidates, names[verb], verb) for verb in verbs]
    kin = (
        _kin(candidates, nouns, verb, vectors[k]) for k, verb in enumerate(verbs) if " " not in names[verb]
    )
    return tuple(dict.fromkeys([*words, *filter(None, kin)]))


def _spelled(candidates: Candidates, name: str, verb: int) -> str:
    """The parser makes up lemmas such as "wiretappe". Where the corpus has only the stem, that is the word."""
    words, stem = candidates.index.tokens.lower.names, candidates.stem[verb]
    return stem if " " not in name and name not in words and stem in words else name


def _kin(candidates: Candidates, nouns: Ints, verb: int, vector: Floats) -> str | None:
    """The noun for what a verb does, as "resignation" is for "resign"."""
    index, stem = candidates.index, candidates.stem.ids
    lemma = index.tokens.lemma
    own = nouns[(stem[nouns] == stem[verb]) & (lemma.ids[nouns] != lemma.ids[verb])]
    for word, count in Counter(lemma.ids[own].tolist()).most_common():
        if count > 1 and unit(index.vectors[own[lemma.ids[own] == word]].mean(axis=0)) @ vector > KINSHIP:
            return lemma.names[word]
    return None


def _patterns(combinations: Combinations, verbs: Ints) -> tuple[tuple[str, int], ...]:
    own, counts = np.unique(combinations.pattern.ids[np.isin(combinations.verb, verbs)], return_counts=True)
    score = combinations.score[own]
    return tuple(
        (combinations.pattern.names[own[k]], int(counts[k]))
        for k in best_first(score)[:PATTERNS]
        if score[k] > 0
    )


def _example(candidates: Candidates, verb: int) -> Example:
    tokens = candidates.index.tokens
    document, (start, end) = tokens.documents[tokens.document[verb]], tokens.extent(verb, verb + 1)
    left, right = window = sentence_around(document.text, (start, end), REACH)
    opening, closing = ellipses(document.text, window)
    before, after = (
        unwrapped(document.text[left:start]).lstrip(),
        unwrapped(document.text[end:right]).rstrip(),
    )
    return Example(document.id, opening + before, document.text[start:end], after + closing)
