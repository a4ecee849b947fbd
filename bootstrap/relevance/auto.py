"""The default learner: three teachers rank the collection, and a linear student learns their ranking.

A logistic regression learns from the labels and signals. Neighbouring documents then share its scores, and
naive Bayes with EM adds what the words of the unlabelled documents say. The teachers need the whole
collection; the student can judge a new document alone.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from bootstrap.arrays import Floats
from bootstrap.regression import fit_logistic
from bootstrap.relevance import classic
from bootstrap.relevance.bayes import Assignment, same_length
from bootstrap.relevance.collection import Collection
from bootstrap.relevance.documents import Documents
from bootstrap.relevance.evidence import Evidence, standard
from bootstrap.relevance.filter import Learned, Weights
from bootstrap.relevance.rarity import Reach

RIDGE = 0.4
STEPS = 12
WORD_SCALE = 0.7  # beside the documents' vectors
SIGNAL_SCALE = 0.15
HINT_WEIGHT = 0.7  # log odds for each standard deviation of the signals, until labels say otherwise
PRIOR_ODDS = -1.5
LEEWAY = 1.0  # how freely the intercept may leave the prior odds
BACKGROUND = 10.0  # the average document counts as so many irrelevant labels

NEIGHBOUR_WEIGHT = 0.65
NEIGHBOUR_STEPS = 6
BAYES_WEIGHT = 0.3
BAYES_SMOOTHING = 0.02
EM_ROUNDS = 3
MISLED = 0.08  # how far naive Bayes on the labels alone must rank held-out labels better, to be used instead

STUDENT_RIDGE = 0.2
STUDENT_STEPS = 20
LABEL_WEIGHT = 2.0


def learn(collection: Collection, evidence: Evidence) -> Learned:
    by_subset = rank(collection, evidence)
    if (
        evidence.separation(classic.held_out_odds(collection, evidence))
        > evidence.separation(by_subset) + MISLED
    ):
        reason = "the unlabelled documents misled it, so it learned from the labels alone"
        return replace(classic.naive_bayes(collection, evidence), stopped=reason)
    reach = Reach.estimate(by_subset, evidence)
    scores = standard(by_subset[:, -1])
    chances = reach(scores)
    odds, counts = em(collection, evidence, chances)
    scores = standard(scores + BAYES_WEIGHT * standard(odds))
    # Targets this soft keep the teachers' order, which sharp ones would lose near the top and the bottom.
    targets = expit(scores - np.quantile(scores, 1 - reach.share))
    student = imitate(collection.documents, evidence, targets)
    return Learned(
        student,
        reach.calibration(student(collection.documents, evidence.signals)),
        (int((evidence.overrule(chances) >= reach.best_cut).sum()), *counts),
        f"it always runs one round on the labels, {EM_ROUNDS} of EM and one of self-training",
    )


def rank(collection: Collection, evidence: Evidence) -> Floats:
    """Document by subset of the labels: the scores of the first two teachers."""
    return spread(standard(regress(collection, evidence)), collection.neighbours)


def regress(collection: Collection, evidence: Evidence) -> Floats:
    """Document by subset of the labels: the scores of a logistic regression on that subset."""
    rows, tfidf = evidence.rows, collection.documents.tfidf
    dense = np.hstack([collection.vectors, SIGNAL_SCALE * evidence.standard_signals])
    hint = HINT_WEIGHT * evidence.hint
    used = np.unique(tfidf[rows].indices)
    words = vstack([tfidf[rows], csr_array(tfidf.sum(axis=0)[None] / len(collection))], format="csr")
    blocks = [np.vstack([dense[rows], dense.mean(axis=0)]), WORD_SCALE * words[:, used]]
    targets, offset = np.append(evidence.relevant, False), np.append(hint[rows], 0) + PRIOR_ODDS
    weights = np.column_stack(
        [
            fit_logistic(blocks, targets, RIDGE, np.append(subset, BACKGROUND), offset, STEPS, LEEWAY).weights
            for subset in evidence.subsets
        ]
    )
    by_dense, by_word = np.split(weights, [dense.shape[1]])
    return np.asarray(dense @ by_dense + WORD_SCALE * (tfidf[:, used] @ by_word) + hint[:, None])


def spread(scores: Floats, neighbours: csr_array) -> Floats:
    """Move each document's score towards its neighbours'."""
    shared = scores
    for _ in range(NEIGHBOUR_STEPS):
        shared = scores + NEIGHBOUR_WEIGHT * (neighbours @ shared - scores)
    return shared


def em(collection: Collection, evidence: Evidence, chances: Floats) -> tuple[Floats, list[int]]:
    """Naive Bayes's log odds after EM from these `chances`, and its relevant documents after each round."""
    counts, weights = same_length(collection.documents.counts), np.ones(len(collection))
    assignment = Assignment.start(chances, collection.clusters, evidence)
    relevant = []
    for _ in range(EM_ROUNDS):
        mixture = assignment.maximise(counts, weights, BAYES_SMOOTHING)
        assignment = assignment.expect(counts, mixture)
        relevant.append(int(assignment.relevant.sum()))
    return mixture.odds(counts), relevant


def imitate(documents: Documents, evidence: Evidence, targets: Floats) -> Weights:
    """Fit the student to the labels, and to the teachers' `targets` for all other documents."""
    weights = np.ones(len(documents))
    weights[evidence.rows] = LABEL_WEIGHT
    centred = documents.meaning - documents.meaning.mean(axis=0)
    blocks = [documents.tfidf, centred, evidence.standard_signals]
    linear = fit_logistic(blocks, evidence.overrule(targets), STUDENT_RIDGE, weights, steps=STUDENT_STEPS)
    words, meaning, signals = np.split(linear.weights, np.cumsum([block.shape[1] for block in blocks[:-1]]))
    of_words = documents.tfidf @ words
    of_text = of_words + documents.meaning @ meaning
    slope, intercept = np.linalg.lstsq(np.column_stack([of_words, np.ones_like(of_words)]), of_text)[0]
    return Weights(words, meaning, signals / evidence.spread, (float(slope), float(intercept)))
