"""Naive Bayes on the labels, and EM over the unlabelled documents, as in Nigam et al. (2000)."""

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Floats, best_first
from bootstrap.relevance.bayes import Assignment, Mixture, same_length
from bootstrap.relevance.collection import Collection
from bootstrap.relevance.evidence import Evidence
from bootstrap.relevance.filter import Learned
from bootstrap.relevance.rarity import Reach

UNLABELLED_WEIGHT = 0.1  # the paper's lambda
RELEVANT_COMPONENTS = 3
SMOOTHING = 0.02  # Laplace's one for each word would drown the few words of twenty documents
MOST_ROUNDS = 10
SETTLED = 0.002  # the share of documents that may change class in the last round
SIGNALLED = 0.1  # the share of documents, strongest signals first, that stand in for relevant labels


def naive_bayes(collection: Collection, evidence: Evidence) -> Learned:
    counts = same_length(collection.documents.counts)
    return _learned(counts, evidence, *_labelled(evidence), [], "naive Bayes learns in one round")


def held_out_odds(collection: Collection, evidence: Evidence) -> Floats:
    """Document by subset of the labels: the log odds of naive Bayes on that subset."""
    counts = same_length(collection.documents.counts)
    return np.column_stack([one.odds(counts) for one in _by_subset(counts, evidence, *_labelled(evidence))])


def nb_em(collection: Collection, evidence: Evidence) -> Learned:
    counts = same_length(collection.documents.counts)
    first = naive_bayes(collection, evidence)
    chances = first.calibration(first.scorer(collection.documents, evidence.signals))
    # With soft chances, a relevant cluster would also start an irrelevant twin, which EM then feeds.
    assignment = Assignment.start(chances.round(), collection.clusters, evidence, RELEVANT_COMPONENTS)
    weights = np.full(evidence.size, UNLABELLED_WEIGHT)
    weights[evidence.rows] = 1
    relevant = [int(assignment.relevant.sum())]
    stopped = f"it reached its limit of {MOST_ROUNDS} rounds of EM"
    for _ in range(MOST_ROUNDS):
        before = assignment.relevant
        assignment = assignment.expect(counts, assignment.maximise(counts, weights, SMOOTHING))
        relevant.append(int(assignment.relevant.sum()))
        if np.mean(assignment.relevant != before) <= SETTLED:
            stopped = f"its last round of EM moved at most {SETTLED:.1%} of the documents"
            break
    return _learned(counts, evidence, assignment, weights, relevant, stopped)


def _labelled(evidence: Evidence) -> tuple[Assignment, Floats]:
    """The labelled documents in two components, and each document's weight.

    Unlabelled documents stand in for a class without labels, and weigh as much as the other class in all.
    """
    unlabelled = np.setdiff1d(np.arange(evidence.size), evidence.rows)
    chances, weights = np.zeros(evidence.size), np.zeros(evidence.size)
    weights[evidence.rows] = 1
    if not evidence.relevant.any():
        chosen = unlabelled
        if evidence.coverage:
            most = np.ceil(min(SIGNALLED, evidence.coverage) * evidence.size).astype(int)
            chosen = unlabelled[best_first(evidence.hint[unlabelled])[:most]]
        chances[chosen], weights[chosen] = 1, (len(evidence.rows) or len(chosen)) / max(len(chosen), 1)
    if evidence.relevant.all():
        rest = weights == 0
        weights[rest] = weights.sum() / max(rest.sum(), 1)
    return Assignment.start(chances, np.zeros(evidence.size, int), evidence), weights


def _learned(
    counts: csr_array,
    evidence: Evidence,
    assignment: Assignment,
    weights: Floats,
    relevant: list[int],
    stopped: str,
) -> Learned:
    """Naive Bayes ranks well but is sure of everything, so its probabilities come from held-out ranks."""
    mixtures = _by_subset(counts, evidence, assignment, weights)
    scores = np.column_stack([mixture.odds(counts) for mixture in mixtures])
    reach = Reach.estimate(scores, evidence)
    return Learned(mixtures[-1], reach.calibration(scores[:, -1]), tuple(relevant), stopped)


def _by_subset(
    counts: csr_array, evidence: Evidence, assignment: Assignment, weights: Floats
) -> list[Mixture]:
    mixtures = []
    for subset in evidence.subsets:
        kept = weights.copy()
        kept[evidence.rows] = subset
        mixtures.append(assignment.maximise(counts, kept, SMOOTHING))
    return mixtures
