"""Choose the mentions of each class.

The cues give every candidate a prior. A classifier then learns from the corpus which words and neighbours go
with the confident choices.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from bootstrap.arrays import Bools, Floats, Ints, covered, in_chunks, locate, thinned
from bootstrap.evidence import Tags, Typing
from bootstrap.language.index import Index
from bootstrap.regression import Blocks, Linear, fit_logistic, rows_of
from bootstrap.tagging.cues import Cues

CUT = 0.3  # about half the F1 that is usual, which is where F1 is highest
GIVEN_CUT = 0.1  # for a phrase of the user's that is only a part of a longer one here
HOPELESS = -4.5  # log odds under which a candidate is not looked at again
DOUBTFUL = 0.15
CONTEXT_SHARE = 0.4
CONTEXT_RIDGE = 1.0
ANSWER_RIDGE = 1.0
MOST_EXAMPLES = 30_000
GIVEN_CONFIDENCE = 0.8
SUREST = 1e-6
LEAST_WHOLE = -2.2


@dataclass(frozen=True)
class Examples:
    """Candidates that the user has judged: `label` is a class, and `right` says whether they are of it."""

    mention: Ints
    label: Ints
    right: Bools
    weight: Floats


@dataclass(frozen=True)
class Candidates:
    """The candidates worth a second look, with their features."""

    rows: Ints
    prior: Floats
    label: Ints
    blocks: Blocks

    @classmethod
    def of(cls, index: Index, cues: Cues) -> "Candidates":
        prior = cues.prior()
        rows = np.flatnonzero(cues.possible & ((prior > HOPELESS) | (cues.values["given"] > 0)))
        mentions, vectors = index.mentions, index.vectors

        def words(some: slice) -> Floats:
            meant = index.long_form[rows[some]]
            last, first = vectors[mentions.end[meant] - 1, :96], vectors[mentions.start[rows[some]], :64]
            return 2 * np.hstack(
                [last, index.mean_vectors(meant)[:, :64], first, *index.neighbours(rows[some], 32)]
            )

        cued = np.column_stack([value[rows] for value in cues.values.values()])
        return cls(
            rows,
            prior[rows],
            cues.likeliest[rows],
            [in_chunks(words, len(rows)), index.edges[rows], 0.5 * cued],
        )


@dataclass(frozen=True)
class Tagger:
    context: Linear

    @classmethod
    def fit(cls, index: Index, candidates: Candidates, classes: int) -> "Tagger":
        chance = expit(candidates.prior)
        chosen = _apart(index, candidates.rows, chance, chance > CUT)
        mentions, winners = index.mentions, candidates.rows[chosen]
        won = covered(index.tokens.size, mentions.start[winners], mentions.end[winners])
        beaten = mentions.holding(won)[candidates.rows]
        use = thinned(np.flatnonzero(beaten | (chance < DOUBTFUL)), MOST_EXAMPLES)
        targets = np.isin(use, chosen)[:, None] & (candidates.label[use, None] == np.arange(classes))
        targets = np.column_stack([targets, ~targets.any(axis=1)])
        return cls(fit_logistic(rows_of(candidates.blocks[:2], use), targets, CONTEXT_RIDGE, steps=25))

    def chances(self, index: Index, candidates: Candidates) -> Floats:
        """For every mention, that it is of its likeliest class."""
        scores = self.context(candidates.blocks[:2])
        learned = scores[np.arange(len(scores)), candidates.label] - scores[:, -1]
        chances = np.zeros(len(index.mentions), np.float32)
        chances[candidates.rows] = expit((1 - CONTEXT_SHARE) * candidates.prior + CONTEXT_SHARE * learned)
        return chances

    def tag(self, index: Index, cues: Cues, candidates: Candidates) -> Tags:
        chances = self.chances(index, candidates)
        given = (cues.values["given"] > 0) & cues.possible
        # A word of the user's may here be a verb or a pronoun, as "bomb" and "us" may.
        other_use = given & (
            (cues.values["verb"] > 0.5) | index.tokens.pos.isin("PRON")[index.mentions.head] & ~index.named
        )
        due = given & (index.whole | index.named | (cues.values["fitness"] == 0) | (chances > GIVEN_CUT))
        wanted = np.flatnonzero(
            ((chances > CUT) | due) & ~(other_use & (index.mentions.end - index.mentions.start == 1))
        )
        chosen = np.sort(index.apart(wanted, chances[wanted]))
        confidence = (
            np.where(given, np.maximum(chances, GIVEN_CONFIDENCE * index.whole), chances) * cues.share
        )
        return Tags(chosen, cues.likeliest[chosen], confidence[chosen], chances, cues.likeliest)


def corrected(chances: Floats, candidates: Candidates, examples: Examples) -> Floats:
    """Any tagger's `chances`, once a classifier has learned from the user's answers where they err."""
    at = locate(examples.mention, candidates.rows)
    seen = np.append(candidates.label, -1)[at] == examples.label
    if not seen.any():
        return chances
    dense, edges, cued = candidates.blocks
    label = np.eye(candidates.label.max() + 1, dtype=np.float32)[candidates.label]
    blocks, at = [0.5 * dense, 0.3 * edges, cued, label], at[seen]
    odds = logit(np.clip(chances[candidates.rows], SUREST, 1 - SUREST))
    answers = fit_logistic(
        rows_of(blocks, at),
        examples.right[seen],
        ANSWER_RIDGE,
        examples.weight[seen],
        odds[at],
        intercept=0.3,
    )
    chances = chances.copy()
    chances[candidates.rows] = expit(odds + answers(blocks))
    return chances


def lookup(index: Index, typing: Typing) -> Tags:
    """The lexicons' longest matches."""
    return _listed(index, typing, typing.member, index.mentions.end - index.mentions.start)


def matches(index: Index, typing: Typing) -> Tags:
    """The matches that are fit to learn from: the most whole, and written as names where the seeds are."""
    fit = (index.named[:, None] | ~typing.of_names) & (index.wholeness[:, None] > LEAST_WHOLE)
    return _listed(index, typing, typing.member & (fit | (typing.given > 0)), index.wholeness)


def _listed(index: Index, typing: Typing, member: Bools, priority: Floats) -> Tags:
    listed = member & (typing.given >= 0)
    label = np.where(listed, typing.local_odds, -np.inf).argmax(axis=1)
    odds = typing.odds[np.arange(len(label)), label]
    chance = np.where(typing.given.max(axis=1) > 0, 1, np.maximum(expit(odds), 0.5)) * listed.any(axis=1)
    rows = np.flatnonzero(chance)
    chosen = np.sort(index.apart(rows, priority[rows]))
    return Tags(chosen, label[chosen], chance[chosen], chance, label)


def _apart(index: Index, rows: Ints, priority: Floats, wanted: Bools) -> Ints:
    """Positions in `rows` of the wanted mentions that win their tokens, in the text's order."""
    return np.searchsorted(rows, np.sort(index.apart(rows[wanted], priority[wanted])))
