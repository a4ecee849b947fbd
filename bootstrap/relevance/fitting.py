"""From evidence to a filter, by any method."""

from collections.abc import Mapping
from dataclasses import dataclass

from bootstrap.arrays import Floats
from bootstrap.findings import Round
from bootstrap.methods import AUTO
from bootstrap.relevance import auto, classic
from bootstrap.relevance.collection import Collection
from bootstrap.relevance.evidence import Evidence
from bootstrap.relevance.filter import Filter, Weights
from bootstrap.relevance.rarity import Reach
from bootstrap.relevance.telling import telling_words
from bootstrap.relevance.worth import ENOUGH_RELEVANT, worth

LEARNERS = {AUTO: auto.learn, "naive-bayes": classic.naive_bayes, "nb-em": classic.nb_em}


@dataclass(frozen=True)
class Opinion:
    relevance: Floats  # of each document, even of a labelled one
    worth: Floats  # of a label for each document, from 0 to 1


@dataclass(frozen=True)
class Fitted(Opinion):
    filter: Filter
    rounds: tuple[Round, ...]
    stopped: str
    telling_words: tuple[tuple[str, float], ...]


def fit(collection: Collection, labels: Mapping[int, bool], signals: Floats, method: str) -> Fitted:
    """`labels` is keyed by position. `signals` is document by signal, where zero means no evidence."""
    learn, evidence, vocabulary = LEARNERS[method], Evidence.of(labels, signals), collection.vocabulary
    if not (labels or signals.any()):
        open_filter = Filter.open()
        relevance = open_filter.judge(collection.documents, signals)
        stopped = "there are no labels or signals to learn from"
        return Fitted(relevance, worth(collection, evidence, relevance), open_filter, (), stopped, ())

    learned = learn(collection, evidence)
    made = Filter(vocabulary, learned.scorer, learned.calibration)
    relevance = made.judge(collection.documents, signals)
    counts = (*learned.counts, int((relevance >= 0.5).sum()))
    return Fitted(
        relevance,
        worth(collection, evidence, relevance),
        made,
        tuple(Round("relevance", number, relevant=count) for number, count in enumerate(counts, 1)),
        learned.stopped,
        telling_words(collection, evidence.overrule(relevance)),
    )


def refit(
    last: Opinion, collection: Collection, labels: Mapping[int, bool], signals: Floats, method: str
) -> Opinion:
    """Enough to choose the next questions. Near the cut, `auto` needs only its first two teachers."""
    by_teachers = not isinstance(last, Fitted) or isinstance(last.filter.scorer, Weights)
    if not by_teachers or sum(labels.values()) < ENOUGH_RELEVANT:
        return fit(collection, labels, signals, method)
    evidence = Evidence.of(labels, signals)
    by_subset = auto.rank(collection, evidence)
    relevance = Reach.estimate(by_subset, evidence).calibration(by_subset[:, -1])(by_subset[:, -1])
    return Opinion(relevance, worth(collection, evidence, relevance))
