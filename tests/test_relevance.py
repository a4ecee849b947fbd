import random

import numpy as np
import pytest
from pydantic import TypeAdapter
from scipy.sparse import csr_array
from scipy.special import expit

from bootstrap.arrays import best_first, unit
from bootstrap.methods import METHODS
from bootstrap.relevance import Collection, Filter, fit
from bootstrap.relevance.bayes import Assignment
from bootstrap.relevance.evidence import Evidence
from bootstrap.relevance.words import split

pytestmark = pytest.mark.filterwarnings("error")
every_method = pytest.mark.parametrize("method", [m.name for m in METHODS if m.stage == "relevance"])

SUBJECTS = ("flood", "opera", "tax", "chess", "wheat", "rocket", "tennis", "bread")
SIZE = 240
FLOODS = np.arange(SIZE) % len(SUBJECTS) == 0
LABELS = {row: bool(FLOODS[row]) for row in [*range(0, 80, 8), *range(1, 8), 9, 10, 11]}


def story(subject, seed):
    chance = random.Random(seed)
    own = [f"{subject}{chance.randrange(20)}" for _ in range(25)]
    return " ".join(["The", "1999", *own, *(f"common{chance.randrange(200)}" for _ in range(35))])


def stories(size, first=0):
    return [story(SUBJECTS[row % len(SUBJECTS)], first + row) for row in range(size)]


def encoded(texts, columns=12):
    """A stand-in for the encoder: the subjects of a text's first words, and some noise."""
    counts = [[text[:400].count(subject) for subject in SUBJECTS] + [1] * 4 for text in texts]
    noise = [np.random.default_rng(len(text)).normal(0, 4, 12) for text in texts]
    return [
        unit((row + extra)[None, :columns]).astype(np.float32)
        for row, extra in zip(counts, noise, strict=True)
    ]


def no_signals(size):
    return np.zeros((size, 0))


def collect(texts, columns=12):
    return Collection.of(texts, encoded(texts, columns))


def accuracy(relevance):
    return np.mean((relevance >= 0.5) == FLOODS)


@pytest.fixture(scope="module")
def collection():
    return collect(stories(SIZE))


def on_paper():
    """Two words. One relevant document, one irrelevant, and one unlabelled."""
    counts = csr_array(np.array([[2, 0], [0, 1], [1, 0]], np.float32))
    evidence = Evidence.of({0: True, 1: False}, no_signals(3))
    assignment = Assignment.start(np.zeros(3), np.zeros(3, int), evidence)
    return counts, assignment, assignment.maximise(counts, np.array([1, 1, 0]))


def test_naive_bayes_on_paper():
    counts, _, mixture = on_paper()
    assert np.exp(mixture.log_priors) == pytest.approx([1 / 2, 1 / 2])
    assert np.exp(mixture.log_words) == pytest.approx(np.array([[3 / 4, 1 / 3], [1 / 4, 2 / 3]]))
    assert expit(mixture.odds(counts)[2]) == pytest.approx((3 / 4) / (3 / 4 + 1 / 3))


def test_one_em_step_on_paper():
    counts, assignment, mixture = on_paper()
    assignment = assignment.expect(counts, mixture)
    assert assignment.members == pytest.approx(np.array([[1, 0], [0, 1], [9 / 13, 4 / 13]]))

    # At half weight, the unlabelled document adds 9/26 to the relevant class and 4/26 to the other.
    mixture = assignment.maximise(counts, np.array([1, 1, 0.5]))
    assert np.exp(mixture.log_priors) == pytest.approx([61 / 117, 56 / 117])
    assert np.exp(mixture.log_words[0]) == pytest.approx([87 / 113, 30 / 82])


@every_method
@pytest.mark.parametrize("columns", [12, 0])
def test_balanced_labels_find_a_rare_subject(method, columns):
    fitted = fit(collect(stories(SIZE), columns), LABELS, no_signals(SIZE), method)
    assert accuracy(fitted.relevance) > 0.95
    assert fitted.rounds[-1].relevant == (fitted.relevance >= 0.5).sum()
    assert fitted.stopped
    words = dict(fitted.telling_words)
    assert fitted.telling_words[0][0].startswith("flood")
    assert min(words.values()) < 0
    assert not {"the", "1999"} & set(words)


@every_method
def test_the_same_input_gives_the_same_filter(method):
    adapter = TypeAdapter(Filter)
    first, second = (
        fit(collect(stories(SIZE)), labels, no_signals(SIZE), method)
        for labels in (LABELS, dict(reversed(LABELS.items())))
    )
    assert adapter.dump_json(first.filter) == adapter.dump_json(second.filter)
    assert np.array_equal(first.worth, second.worth)


@every_method
@pytest.mark.parametrize("labels", [LABELS, {}])
@pytest.mark.parametrize("strength", [0.4, 0])
def test_a_stored_filter_judges_each_document_alone(collection, method, labels, strength):
    texts, signals = stories(SIZE), strength * FLOODS[:, None]
    fitted = fit(collection, labels, signals, method)
    adapter = TypeAdapter(Filter)
    stored = adapter.validate_json(adapter.dump_json(fitted.filter))
    assert np.array_equal(stored.relevance(texts, encoded(texts), signals), fitted.relevance)
    for row in range(10):
        alone = texts[row : row + 1]
        assert stored.relevance(alone, encoded(alone), signals[row : row + 1]) == fitted.relevance[row]
    assert stored.relevance([], [], signals[:0]).shape == (0,)


@every_method
@pytest.mark.parametrize("texts", [[], [""], ["", " ", "?"], ["rain"], ["rain fell", "", "an aria"]])
@pytest.mark.parametrize("columns", [12, 0])
def test_any_evidence_about_very_little_text(method, texts, columns):
    size, collection = len(texts), collect(texts, columns)
    for labels in ({}, {0: True}, {0: False}, {0: True, 2: False}):
        for signals in (no_signals(size), np.zeros((size, 2)), np.ones((size, 1)), np.eye(size, 3)):
            fitted = fit(collection, {row: labels[row] for row in labels if row < size}, signals, method)
            new = fitted.filter.relevance(
                ["new words"], encoded(["new"], columns), np.ones((1, signals.shape[1]))
            )
            assert fitted.relevance.shape == fitted.worth.shape == (size,)
            assert all(0 <= value <= 1 for value in (*fitted.relevance, *fitted.worth, *new))


@every_method
@pytest.mark.parametrize("labels", [{0: True}, {0: False}, {0: True, 1: False}, {0: True, 1: True, 2: False}])
def test_three_documents_keep_their_labels(method, labels):
    relevance = fit(collect(stories(3)), labels, no_signals(3), method).relevance
    assert {row: relevance[row] >= 0.5 for row in labels} == labels


@every_method
def test_without_evidence_everything_is_relevant(collection, method):
    assert (fit(collection, {}, np.zeros((SIZE, 1)), method).relevance == 1).all()


@every_method
def test_relevant_labels_alone(collection, method):
    labels = {row: True for row in LABELS if LABELS[row]}
    assert accuracy(fit(collection, labels, no_signals(SIZE), method).relevance) > 0.95


@every_method
def test_irrelevant_labels_alone(collection, method):
    labels = {row: False for row in LABELS if LABELS[row]}
    relevance = fit(collection, labels, no_signals(SIZE), method).relevance
    assert (relevance[FLOODS] < 0.5).mean() > 0.8
    assert (relevance[~FLOODS] >= 0.5).mean() > 0.8


@every_method
def test_signals_alone(collection, method):
    signals = 0.4 * (FLOODS & (np.arange(SIZE) > 30))[:, None]
    assert accuracy(fit(collection, {}, signals, method).relevance) > 0.9


@every_method
@pytest.mark.parametrize("labels", [{}, {1: True, 2: True}, dict.fromkeys(range(12), True)])
def test_a_collection_full_of_triggers_stays_relevant(collection, method, labels):
    signals = (np.random.default_rng(0).uniform(0.2, 0.5, SIZE) * (np.arange(SIZE) % 7 > 0))[:, None]
    relevance = fit(collection, labels, signals, method).relevance
    assert (relevance >= 0.5).mean() > 0.93
    assert relevance.min() > 0.25


def test_labels_overrule_a_misleading_signal(collection):
    labels = {row: bool(FLOODS[row]) for row in range(100)}
    assert accuracy(fit(collection, labels, 0.4 * np.roll(FLOODS, 1)[:, None], "auto").relevance) > 0.95


def test_one_relevant_passage_in_a_long_document(collection):
    hay = [story(SUBJECTS[1 + part % 7], part) for part in range(40)]
    texts = [" ".join(hay), " ".join([*hay[:25], story("flood", 1), story("flood", 2), *hay[25:]])]
    made = fit(collection, LABELS, no_signals(SIZE), "auto").filter
    without, holding = made.relevance(texts, encoded(texts), no_signals(2))
    assert without < 0.5 <= holding


def test_early_questions_seek_relevant_documents(collection):
    worth = fit(collection, {0: True, 1: False}, no_signals(SIZE), "auto").worth
    assert FLOODS[best_first(worth)[:5]].all()
    assert not worth[:2].any()


def test_with_nothing_to_go_on_questions_cover_the_subjects(collection):
    asked = best_first(fit(collection, {}, no_signals(SIZE), "auto").worth)[: len(SUBJECTS)]
    assert len(set(asked % len(SUBJECTS))) == len(SUBJECTS)


def test_near_repeats_are_not_asked_together():
    texts = [*stories(SIZE), *(f"{story('flood', 999)} copy{n}" for n in range(10))]
    asked = best_first(fit(collect(texts), {0: True}, no_signals(len(texts)), "auto").worth)[:10]
    assert (asked >= SIZE).sum() <= 1


def test_words_in_other_scripts():
    assert split("Él llegó. हिन्दी 洪水") == ["él", "llegó", "हिन्दी", "洪", "水"]


def test_yeses_among_documents_without_a_trigger_do_not_make_others_irrelevant(collection):
    signals = (np.random.default_rng(0).uniform(0.2, 0.5, SIZE) * (np.arange(SIZE) % 4 > 0))[:, None]
    labels = dict.fromkeys(range(0, SIZE, 8), True)
    assert fit(collection, labels, signals, "auto").relevance.min() > 0.8
