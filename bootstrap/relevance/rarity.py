"""How far down a ranking the relevant documents reach.

Ten labels of each kind do not say how rare relevant documents are, but their ranks do: if the relevant ones,
each held out, land in the top twentieth, then about a twentieth is relevant. A hypothesis is a logistic curve
from rank to probability, with a story of how the labels were chosen. All are weighed on a grid.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, softmax

from bootstrap.arrays import Bools, Floats
from bootstrap.relevance.evidence import Evidence, standard
from bootstrap.relevance.filter import Calibration

DEPTHS = np.linspace(-9, 9, 91)  # a depth is the log odds of the share of documents that rank higher
MASS = softmax(-np.logaddexp(0, DEPTHS) - np.logaddexp(0, -DEPTHS))  # the share of documents at each depth
CUTS = np.linspace(-7, 7, 71)  # the depth at which half of the documents are relevant
SLOPES = np.array([1.2, 2.0, 3.2, 5.0])
SLOPE_PRIOR = np.array([0.1, 0.3, 0.4, 0.2])

USUAL_SHARE = 0.07  # of a collection from which the user has picked relevant documents
UNKNOWN_SHARE = 0.5
MOST_SHARE = 0.99
SHARE_DOUBT = 2.0  # the standard deviation of the prior on the share's log odds
SIGNAL_DOUBT = 0.7  # the same, where signals are all there is to go by
LABELS_TO_DOUBT = 10  # labels widen the one to the other
ON_TOPIC_LABELS = 3  # so many irrelevant labels halve the belief that a collection is all on topic
BENEFIT_OF_DOUBT = 0.35  # the least probability of any document in such a collection
UNLIKELY_DEPTH, UNLIKELY_LABELS = 0.5, 3  # labels below that depth raise it, against so many imagined ones
CROWDING = 3.0  # the penalty on a share that leaves no room for the labelled documents
GAP_WEIGHT = 3.0  # the preference for a cut that falls where few documents score
GAP_WIDTH = 0.3
LEAST_GAP = 0.02

ASKED = np.array([0.0, 0.5, 0.8, 0.95])  # the share of labels that answer questions from one stretch of ranks
ASKED_WIDTH = 1.1
ASKED_PRIOR = 0.005  # of each such share, against none
AIM_DOUBT = 1.0  # how far from the cut that stretch may lie
BALANCES = np.array([0.02, 0.25, 0.5, 0.75, 0.98])  # the share of relevant ones among labels picked by class
RANDOM_PRIOR = 0.2  # that the other labels were drawn at random, not picked by class
SLIPS = 0.12  # the share of labels that are wrong, or that no ranking could foresee


@dataclass(frozen=True)
class Reach:
    chances: Floats  # the probability of relevance at each of `DEPTHS`

    @classmethod
    def estimate(cls, scores: Floats, evidence: Evidence) -> "Reach":
        """`scores` has a column for each of the evidence's subsets."""
        curves = expit(SLOPES[:, None] * (CUTS[:, None, None] - DEPTHS))  # cut by slope by depth
        share = curves @ MASS
        least = SIGNAL_DOUBT if evidence.coverage else SHARE_DOUBT
        doubt = np.interp(len(evidence.rows), [0, LABELS_TO_DOUBT], [least, SHARE_DOUBT])
        belief = np.log(SLOPE_PRIOR) - 0.5 * ((logit(share) - logit(_expected(evidence))) / doubt) ** 2
        belief += _likelihood(curves, *_held_out(scores, evidence))
        # Without labels, the widest gap is only the one between documents with and without a signal.
        support = min(evidence.relevant.sum() / LABELS_TO_DOUBT, 1) * (1 - _on_topic(evidence))
        belief += GAP_WEIGHT * support * _gaps(scores[:, -1])[:, None]
        for known, part in ((evidence.relevant.sum(), share), ((~evidence.relevant).sum(), 1 - share)):
            belief -= CROWDING * known * np.log(np.maximum(known / (part * evidence.size), 1))
        chances = np.einsum("cs,csd->d", softmax(belief), curves)
        floor = _on_topic(evidence) * max(
            BENEFIT_OF_DOUBT * float(chances @ MASS) ** 2, _unlikely_yeses(evidence)
        )
        return cls(floor + (1 - floor) * chances)

    @property
    def share(self) -> float:
        return float(self.chances @ MASS)

    @property
    def best_cut(self) -> float:
        """The probability down to which accepting documents gives the best expected F1: half of that F1."""
        found = np.cumsum(self.chances * MASS)
        return float(np.max(found / (np.cumsum(MASS) + found[-1])))

    def __call__(self, scores: Floats) -> Floats:
        """The probability of each document of the collection."""
        return np.asarray(np.interp(depths(scores, scores), DEPTHS, self.chances))

    def calibration(self, scores: Floats) -> Calibration:
        """Fix the curve to the collection's scores, shifted so that a half falls at the best cut."""
        knots = np.unique(np.quantile(scores, expit(DEPTHS), method="nearest")).astype(float)
        chances = np.interp(depths(knots, scores), DEPTHS, np.clip(self.chances, 1e-9, 1 - 1e-9))
        return Calibration(knots, logit(chances) - logit(self.best_cut))


def depths(scores: Floats, among: Floats) -> Floats:
    """Where each score ranks `among` the collection's. Ties share the middle of their ranks."""
    ranked = np.sort(among)
    below = (np.searchsorted(ranked, scores, "left") + np.searchsorted(ranked, scores, "right")) / 2
    return np.asarray(-logit(below / len(ranked)))


def _on_topic(evidence: Evidence) -> float:
    """How far to believe that the whole collection is relevant: most of it has a signal, and few a no."""
    if evidence.coverage <= 0.5:
        return 0.0
    return ON_TOPIC_LABELS / (ON_TOPIC_LABELS + int((~evidence.relevant).sum()))


def _unlikely_yeses(evidence: Evidence) -> float:
    """How many of the documents with the weakest signal are relevant, going by the labels among them."""
    if not evidence.coverage:
        return 0.0
    signal = evidence.signals[:, 0]  # the later ones are learned from the labels
    labels = evidence.relevant[depths(signal[evidence.rows], signal) > UNLIKELY_DEPTH]
    return float(labels.sum() / (len(labels) + UNLIKELY_LABELS))


def _expected(evidence: Evidence) -> float:
    """The share of relevant documents, before looking at any rank."""
    if evidence.coverage:
        share = min(evidence.coverage, MOST_SHARE)
        # No list of triggers is complete: where most documents have one, so would most of the rest.
        share = expit(2 * _on_topic(evidence) * logit(share)) if share > 0.5 else share
    else:
        share = USUAL_SHARE if evidence.relevant.any() else UNKNOWN_SHARE
    return float(np.clip(evidence.overrule(np.full(evidence.size, share)).mean(), 1e-3, MOST_SHARE))


def _gaps(scores: Floats) -> Floats:
    """For each cut, the log of how far the scores fall across it."""
    above, below = np.quantile(standard(scores), expit([GAP_WIDTH - CUTS, -GAP_WIDTH - CUTS]))
    return np.asarray(np.log(above - below + LEAST_GAP))


def _held_out(scores: Floats, evidence: Evidence) -> tuple[Floats, Bools]:
    """Each label's depth in the ranking that was learned without it, and the label."""
    found, folds = np.zeros(len(evidence.rows)), evidence.folds
    for fold in np.unique(folds):
        found[folds == fold] = depths(scores[evidence.rows[folds == fold], fold], scores[:, fold])
    # Without its only relevant label, or its only label, a ranking is noise.
    lone = (len(found) == 1) | (evidence.relevant & (evidence.relevant.sum() == 1))
    usable = ~lone | bool(evidence.coverage)
    return found[usable], evidence.relevant[usable]


def _likelihood(curves: Floats, held_out: Floats, relevant: Bools) -> Floats:
    """For each cut and slope, the log probability of the labels and their depths, over all the stories."""
    if not len(held_out):
        return np.zeros(curves.shape[:2])
    bins = np.abs(held_out[:, None] - DEPTHS).argmin(axis=1)
    (at, label), times = np.unique(np.array([bins, relevant]), axis=1, return_counts=True)
    agree = np.where(label, curves[..., at], 1 - curves[..., at])
    share = (curves @ MASS)[..., None]
    of_class = np.where(label, share, 1 - share)

    # Each story's density is relative to that of the documents.
    picked = (1 - SLIPS) * agree / of_class + SLIPS
    unasked = np.array([of_class * picked, *(np.where(label, part, 1 - part) * picked for part in BALANCES)])
    prior = np.log([RANDOM_PRIOR, *[(1 - RANDOM_PRIOR) / len(BALANCES)] * len(BALANCES)])
    stretch = softmax(-0.5 * ((DEPTHS - np.median(held_out)) / ASKED_WIDTH) ** 2) / MASS
    asked = stretch[at] * ((1 - SLIPS) * agree + SLIPS * (1 - agree))
    aimed = np.log(ASKED_PRIOR) - 0.5 * ((CUTS[:, None] - np.median(held_out)) / AIM_DOUBT) ** 2
    stories = [
        np.log(part * asked + (1 - part) * unasked) @ times + prior[:, None, None] + (part > 0) * aimed
        for part in ASKED
    ]
    return np.asarray(np.logaddexp.reduce(np.concatenate(stories)))
