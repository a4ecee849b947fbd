"""QDIE (Sudo, Sekine and Grishman 2003): retrieve documents by keywords, and rank subtrees by TF-IDF."""

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints, best_first, top
from bootstrap.evidence import NEVER
from bootstrap.patterns.clauses import Clauses
from bootstrap.patterns.ranking import Ranking

SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b
LEAST_MATCH = 0.35  # of the best document's score
MOST_RETRIEVED = 1 / 3  # of the corpus, so that there is a rest to rank against
LEAST_COUNT = 2
MOST_PATTERNS = 40  # for one event
LEAST_PRECISION = 0.5


def retrieve(counts: Floats, lengths: Ints) -> Floats:
    """Each document's BM25 score, or zero if it is not retrieved. `counts` is document by keyword."""
    spread = np.count_nonzero(counts, axis=0)
    rarity = np.log1p((len(counts) - spread + 0.5) / (spread + 0.5))
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))
    scores = counts / (counts + damping[:, None]) @ rarity
    scores[best_first(scores)[int(np.ceil(MOST_RETRIEVED * len(scores))) :]] = 0
    return np.where(scores >= LEAST_MATCH * scores.max(), scores, 0)


def tf_idf(subtrees: Clauses, retrieved: Bools) -> Floats:
    """Each subtree's count in the retrieved documents, times the log of its rarity in all."""
    count = np.bincount(subtrees.pattern.ids, retrieved[subtrees.document], len(subtrees.pattern.names))
    return count * (count >= LEAST_COUNT) * np.log(subtrees.documents / subtrees.matrix.sum(axis=0))


def qdie(subtrees: Clauses, retrieved: Bools, verdicts: Ints) -> Ranking:
    """Accept each event's best subtrees. `retrieved` is document by event, and `verdicts` is as in ExDisco."""
    score = np.column_stack([tf_idf(subtrees, column) for column in retrieved.T])
    precision = subtrees.matrix.T @ retrieved.astype(float) / subtrees.matrix.sum(axis=0)[:, None]
    accepted = np.where(verdicts > 0, 0, NEVER)
    for event, offered in enumerate((score * (precision > LEAST_PRECISION) * (verdicts == 0)).T):
        accepted[top(offered, MOST_PATTERNS), event] = 1
    precision = np.where(verdicts > 0, 1, precision) * (accepted != NEVER)
    return Ranking(accepted, score, precision, (int(retrieved.any(axis=1).sum()),), "it ranks only once")
