"""Choose the terms, and group each with its variants and abbreviations."""

from collections import Counter, defaultdict

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, top
from bootstrap.discovered import Term
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.cvalue import c_value, nc_value
from bootstrap.discovery.termhood import salience
from bootstrap.language.columns import columns_in, incidence
from bootstrap.language.letters import singular, squash

CLASSIC = {"c-value": c_value, "nc-value": nc_value}
MENTIONS_SEEN = 200  # of one phrase, to find its spellings


def find_terms(candidates: Candidates, chance: Floats, method: str, wanted: Bools | None) -> tuple[Term, ...]:
    """`chance` is each candidate's termhood. With `wanted` documents, only terms that lean to them are kept."""
    scores = (
        CLASSIC[method](candidates) if method in CLASSIC else _likely(chance) * chance * salience(candidates)
    )
    if wanted is not None:
        inside = wanted[candidates.index.tokens.document]
        count = np.bincount(candidates.phrase, inside[candidates.start])
        scores = scores * (count >= inside.mean() * candidates.frequency) * count / (candidates.frequency + 1)
    return _grouped(candidates, top(scores), scores)


def _likely(chance: Floats) -> Bools:
    """The best candidates, as many as give the highest expected F1."""
    ranked = np.sort(chance)[::-1]
    return chance >= ranked[np.argmax(np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum()))]


def _grouped(candidates: Candidates, chosen: Ints, scores: Floats) -> tuple[Term, ...]:
    """Phrases with the same lemmas are one term, and an abbreviation joins its commonest long form."""
    index, mentions = candidates.index, candidates.index.mentions
    own = incidence(candidates.phrase, candidates.rows, (len(candidates), len(mentions)))
    groups: defaultdict[str, list[int]] = defaultdict(list)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for phrase in chosen.tolist():
        rows = columns_in(own, phrase)
        step = 1 + len(rows) // MENTIONS_SEEN
        meanings = index.long_form[rows][index.long_form[rows] != rows].tolist()
        meant = Counter(meanings).most_common(1)[0][0] if meanings else rows[0]
        lemmas = index.tokens.lemma.take(slice(mentions.start[meant], mentions.end[meant]))
        key = squash("".join(map(singular, lemmas)))
        groups[key].append(phrase)
        for row in rows[::step]:
            spellings[key][index.text(row)] += step
    return tuple(
        Term(_variants(spellings[key]), float(scores[group[0]]), int(candidates.frequency[group].sum()))
        for key, group in groups.items()
    )


def _variants(spellings: Counter[str]) -> tuple[str, ...]:
    """Spellings that differ only in case are one variant."""
    variants: dict[str, str] = {}
    for spelling, _ in spellings.most_common():
        variants.setdefault(spelling.casefold(), spelling)
    return tuple(variants.values())
