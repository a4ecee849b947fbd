import numpy as np
import pytest

from bootstrap.relevance import fit, refit
from tests.test_relevance import FLOODS, LABELS, SIZE, accuracy, collect, no_signals, stories

pytestmark = pytest.mark.filterwarnings("error")
SIGNALS = no_signals(SIZE)


@pytest.fixture(scope="module")
def collection():
    return collect(stories(SIZE))


def test_quick_refits_follow_the_answers_and_ask_nothing_twice(collection):
    labels = dict(LABELS)
    opinion = fit(collection, labels, SIGNALS, "auto")
    for _ in range(5):
        asked = int(opinion.worth.argmax())
        assert asked not in labels
        labels[asked] = bool(FLOODS[asked])
        opinion = refit(opinion, collection, labels, SIGNALS, "auto")
    assert accuracy(opinion.relevance) > 0.95

    operas = {row: row % 8 == 1 for row in range(80)}
    assert (
        refit(opinion, collection, operas, SIGNALS, "auto").relevance[1::8].mean()
        > 0.8
        > opinion.relevance[1::8].max()
    )


@pytest.mark.parametrize(
    ("method", "before", "after"),
    [
        ("naive-bayes", LABELS, LABELS),
        ("auto", {}, LABELS),
        ("auto", LABELS, {0: True}),
        ("auto", LABELS, {}),
    ],
)
def test_other_learners_and_early_answers_get_the_whole_fit(collection, method, before, after):
    again = refit(fit(collection, before, SIGNALS, method), collection, after, SIGNALS, method)
    assert np.array_equal(again.relevance, fit(collection, after, SIGNALS, method).relevance)
