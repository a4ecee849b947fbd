"""How likely each offer is to be a filler.

A prior joins the offer's class, edges and salience with its document's relevance. Each role then learns its
contexts from where its seeds stand, and again from its own guesses. The user's answers correct that score,
which stays as an offset.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bootstrap.arrays import Bools, Codes, Floats, Ints, in_threads, number
from bootstrap.discourse.answers import answer_blocks, fit_answers
from bootstrap.discourse.table import Table
from bootstrap.regression import Blocks, Linear, fit_logistic, rows_of

# Log odds for each cue. What a filler must be is weighed as it stands; salience is relative to the role's usual.
PRIOR = {
    "kind": 0.5,
    "likeness": 0.35,
    "closeness": 0.2,
    "edges": 0.6,
    "relevance": 1.0,
    "sense": 0.8,
    "trigger": -1.2,
}
SALIENCE = {
    "tagged": 0.5,
    "length": 1.1,
    "nearness": 0.4,
    "earliness": 0.5,
    "relevant pattern": 0.6,
    "triggered pattern": 0.3,
    "triggered noun": 0.35,
    "speaker": -0.5,
    "modifier": -0.4,
    "listed": 0.35,
    "called so": 1.5,
}
BIAS = -1.0
CALLED = 1.0  # the weight of all the offers that the text calls by the slot's name, against the seeds'
FOLDS = 3
LEAST_TRUST, EARNED_TRUST = 0.4, 0.5
UNTRIGGERED = -6.0  # where an event has triggers and the document has none
USUAL_RATE = 0.8  # fillers of one role in a relevant document
PULL = 0.25  # how far each role's rate is drawn towards the usual
SELF_TRAINING = 3
HOPELESS = -7.0  # log odds under which an offer is no example
RIDGE = 4.0  # of self-training
KEPT, RETRAINED = 0.8, 0.7  # the weights of the score before self-training, and of what that learns
LEAST_FEATURE_COUNT = 3
# As a share of half the F1 that the model expects of itself. It is too sure at first, and answers cure that.
FIRST_CUT, ANSWERED_CUT = 1.15, 0.75
ANSWERS_TO_HALVE = 50


@dataclass(frozen=True)
class SlotFiller:
    vocabulary: Codes
    prior_weight: float
    contexts: tuple[Linear, ...]  # by role
    expected: float  # fillers in the corpus, at the usual rate
    cut: float = 0.5
    answers: Linear | None = None

    @classmethod
    def fit(cls, table: Table, vocabulary: Codes, events: float) -> "SlotFiller":
        """`events` is how many relevant stories there are."""
        blocks = [table.contexts, table.around]
        parts = [np.flatnonzero(table.role == role) for role in range(table.roles)]
        prior = _prior(table)
        plausible = np.exp(table.cues["kind"] + table.cues["edges"])

        def at_rate(scores: Floats) -> Floats:
            shift = np.zeros(table.roles)
            for _ in range(10):
                found = np.bincount(table.role, table.chances(scores + shift[table.role]), table.roles)
                shift += np.clip(1.5 * np.log((USUAL_RATE * events + 1e-9) / (found + 1e-9)), -2, 2)
            return PULL * np.clip(shift, -12, 12)

        def scored(models: list[Linear]) -> Floats:
            return table.score(Linear.beside(models), blocks)

        def shifted(models: list[Linear], shift: Floats) -> list[Linear]:
            return [
                replace(m, intercept=np.asarray(m.intercept + s, "f"))
                for m, s in zip(models, shift, strict=True)
            ]

        bias = -table.mean(table.weigh(SALIENCE), plausible)
        bias += at_rate(prior + bias[table.role])
        chance = table.chances(prior + bias[table.role])
        seeded = in_threads(partial(_from_seeds, table, blocks, chance), parts)
        seeded = shifted(seeded, bias - table.mean(scored(seeded), chance * (table.seed < 0)))
        models = seeded = shifted(seeded, at_rate(prior + scored(seeded)))
        first, weight = prior + scored(seeded), 1.0
        usable = [rows[(prior + bias[table.role])[rows] > HOPELESS] for rows in parts]
        examples = [(rows, rows_of(blocks, rows)) for rows in usable]
        for _ in range(SELF_TRAINING):
            chance = table.chances(weight * prior + scored(models))
            learned = in_threads(partial(_retrained, chance), examples)
            learned = shifted(learned, table.mean((1 - KEPT) * first - scored(learned), chance))
            models = [_sum(_scaled(old, KEPT), new) for old, new in zip(seeded, learned, strict=True)]
            weight = KEPT
            models = shifted(models, at_rate(weight * prior + scored(models)))
        return cls(vocabulary, weight, tuple(models), table.roles * events).with_cut(table, 0)

    def unanswered(self, table: Table) -> Floats:
        learned = table.score(Linear.beside(self.contexts), [table.contexts, table.around])
        return self.prior_weight * _prior(table) + learned

    def scores(self, table: Table) -> Floats:
        scores = self.unanswered(table)
        return scores + table.score(self.answers, answer_blocks(table, scores)) if self.answers else scores

    def chances(self, table: Table) -> Floats:
        return table.chances(self.scores(table))

    def corrected(self, table: Table, offers: Ints, right: Bools, weights: Floats) -> "SlotFiller":
        """This filler, having learned from what the user said of these offers."""
        if not len(offers):
            return self
        answers = fit_answers(table, self.unanswered(table), offers, right, weights)
        return replace(self, answers=answers).with_cut(table, len(offers))

    def with_cut(self, table: Table, answers: int) -> "SlotFiller":
        cut = FIRST_CUT * leniency(answers) * best_cut(self.chances(table), self.expected)
        return replace(self, cut=cut)


def leniency(answers: int) -> float:
    """The share of the first cut that is left after so many answers."""
    return (ANSWERED_CUT / FIRST_CUT * answers + ANSWERS_TO_HALVE) / (answers + ANSWERS_TO_HALVE)


def best_cut(chances: Floats, expected: float) -> float:
    """Half the F1 that the model expects of itself, which is the cut that makes F1 highest."""
    if not len(chances):
        return 0.5
    ranked = np.sort(chances)[::-1]
    cut = (np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())).max()
    return float(max(min(cut, ranked[min(int(expected), len(ranked) - 1)]), 0.6 * cut))


def _prior(table: Table) -> Floats:
    return table.weigh(PRIOR) + table.weigh(SALIENCE) + BIAS + table.barred


def _from_seeds(table: Table, blocks: Blocks, chance: Floats, rows: Ints) -> Linear:
    """Tell the contexts of a role's seeds from those of its other likely fillers.

    That is trusted as far as it also picks out seeds that it has not seen.
    """
    seed, chance = number(table.seed[rows]), chance[rows]
    yes = chance * (table.seed[rows] >= 0)
    # A frequent seed counts for more than a rare one, but far less than in proportion.
    yes = yes / (np.bincount(seed, yes)[seed] + 1e-9) * np.sqrt(np.bincount(seed, yes > 0)[seed])
    called = chance * table.cues["called so"][rows] * (table.seed[rows] < 0)
    yes += CALLED * called * min(1, max(yes.sum(), 5) / (called.sum() + 1e-9))
    seed = np.where(called > 0, np.arange(len(rows)), seed)
    no = chance * (table.seed[rows] < 0) * (called == 0)
    use = np.flatnonzero(((yes > 0) | (no > 0.01 * no.max(initial=0))) & yes.any() & no.any())
    weights = (20 * yes / max(yes.sum(), 1e-9) + 40 * no / max(no.sum(), 1e-9))[use]
    blocks, is_seed = rows_of(blocks, rows[use]), yes[use] > 0

    def fitted(some: Bools) -> Linear:
        return fit_logistic(
            rows_of(blocks, np.flatnonzero(some)), is_seed[some], 1.0, weights[some], steps=30
        )

    fold = np.where(is_seed, seed[use], np.arange(len(use))) % FOLDS
    held_out = np.zeros(len(use), np.float32)
    for one in np.unique(fold):
        scores = fitted(fold != one)(blocks)
        held_out[fold == one] = (scores - np.average(scores, weights=weights * ~is_seed + 1e-9))[fold == one]
    slope = fit_logistic([held_out[:, None]], is_seed, 1.0, weights).weights[0]
    return _scaled(fitted(np.ones(len(use), bool)), LEAST_TRUST + EARNED_TRUST * float(np.clip(slope, 0, 2)))


def _retrained(chance: Floats, examples: tuple[Ints, Blocks]) -> Linear:
    rows, blocks = examples
    return _scaled(fit_logistic(blocks, chance[rows], RIDGE, steps=25), RETRAINED)


def _scaled(model: Linear, factor: float) -> Linear:
    return Linear(factor * model.weights, np.asarray(factor * model.intercept))


def _sum(first: Linear, second: Linear) -> Linear:
    return Linear(first.weights + second.weights, np.asarray(first.intercept + second.intercept))
