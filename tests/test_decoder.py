"""The decoder and the taggers' arithmetic, against every path written out."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from bootstrap.evidence import Marks
from bootstrap.language.columns import codes
from bootstrap.tagging import lesson as lessons
from bootstrap.tagging.chain import LEAST_CHANCE, Chains, legal, spelled
from bootstrap.tagging.features import Sample
from bootstrap.tagging.hmm import hmm
from bootstrap.tagging.lesson import Lesson, folds_of
from bootstrap.tagging.linear import crf, maxent, memm
from bootstrap.tagging.network import Network
from bootstrap.tagging.sequence import chosen
from bootstrap.tagging.stack import shares_of
from bootstrap.tagging.tree import tree


def marks(*rows):
    start, end, label = np.array(rows, int).reshape(-1, 3).T
    return Marks(start, end, label, np.ones(len(label), "f"))


def listed(found):
    return list(zip(found.start.tolist(), found.end.tolist(), found.label.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_chances_are_those_of_all_paths(seed):
    chance, states = np.random.default_rng(seed), 9
    lengths = chance.permutation([1, 2, 3, 3])
    edges, may = np.cumsum([0, *lengths]), legal(states)
    scores, transitions = chance.normal(0, 1, (edges[-1], states)), chance.normal(0, 1, (states, states))
    posterior = Chains(np.isin(np.arange(edges[-1]), edges)).posterior(scores, transitions)
    found = posterior.spans()
    spans = dict(zip(listed(found), found.confidence, strict=True))
    total, moved, each = 0, np.zeros((states, states)), np.zeros_like(scores)
    for first, end in pairwise(edges):
        paths = np.array([(0, *path, 0) for path in product(range(states), repeat=end - first)])
        paths = paths[may[paths[:, :-1], paths[:, 1:]].all(axis=1)]
        moves, steps = (paths[:, :-1], paths[:, 1:]), (np.arange(first, end), paths[:, 1:-1])
        worth = transitions[moves].sum(axis=1) + scores[steps].sum(axis=1)
        total += logsumexp(worth)
        weight = np.exp(worth - logsumexp(worth))
        np.add.at(moved, moves, weight[:, None])
        np.add.at(each, steps, weight[:, None])
        for span in product(range(first, end), range(first + 1, end + 1), range(2)):
            if span[0] < span[1]:
                _, token, state = spelled(marks(span))
                expected = weight[(paths[:, 1 + token - first] == state).all(axis=1)].sum()
                assert spans.get(span, 0) == pytest.approx(expected * (expected > LEAST_CHANCE), abs=1e-5)
    assert posterior.log_total == pytest.approx(total)
    assert posterior.moved == pytest.approx(moved)
    assert posterior.states == pytest.approx(each, abs=1e-6)


def test_scores_that_allow_no_legal_path_still_give_chances():
    scores = np.full((300, 5), -1e4, "f")
    scores[:, 1] = 1e4  # every token would open a span
    posterior = Chains(np.arange(300) == 0).posterior(scores, np.zeros((5, 5)))
    assert posterior.states.sum(axis=1) == pytest.approx(1)


def lesson_of(*sentences):
    """`word/0` is of class 0, and neighbours of one class are one span."""
    words, found, starts = [], [], []
    for sentence in sentences:
        starts.append(len(words))
        for word, _, label in (one.partition("/") for one in sentence.split()):
            if label and found and found[-1][1:] == [len(words), int(label)] and len(words) > starts[-1]:
                found[-1][1] += 1
            elif label:
                found.append([len(words), len(words) + 1, int(label)])
            words.append(word)
    starts = np.isin(np.arange(len(words)), starts)
    facts = {
        "word": words,
        "word -1": ["" if opens else f"after {words[at - 1]}" for at, opens in enumerate(starts)],
        "shape": [f"title {word.istitle()}" for word in words],
        "affix 1": [f"-{word[-3:]}" for word in words],
    }
    nothing = np.zeros((len(words), 0), "f")
    sample = Sample({name: codes(some) for name, some in facts.items()}, nothing, nothing, starts)
    return Lesson(sample, marks(*found), 2)


def tag(model, sentence):
    sample = lesson_of(sentence).sample
    transitions = getattr(model, "transitions", np.zeros((9, 9)))
    return listed(chosen(sample.chains.posterior(model.scores(sample), transitions).spans()))


PEOPLE = [f"we met mr {name}/0 today" for name in ("Ash", "Bell", "Cole", "Dunn", "Eck", "Fry")]
PLACES = [f"we live in {name}/1 now" for name in ("Oslo", "Lima", "Bern", "Rome", "Kiev", "Doha")]


@pytest.mark.parametrize("learn", [hmm, maxent, memm, crf, tree, Network.fit])
def test_a_new_word_is_classed_by_its_shape_and_the_word_before(learn):
    model = learn(lesson_of(*PEOPLE * 2, *PLACES * 2))
    assert tag(model, "we met mr Zed in Quito") == [(3, 4, 0), (5, 6, 1)]


def test_only_the_markov_taggers_carry_a_class_through_words_that_say_nothing():
    lesson = lesson_of(*["Mr/0 X/0 X/0 X/0", "At/1 X/1 X/1 X/1"] * 20)
    sample = lesson_of("At X X X").sample

    def chance_of_the_last(learn):
        model = learn(lesson)
        return sample.chains.posterior(model.scores(sample), model.transitions).states[-1, 5:].sum()

    assert min(map(chance_of_the_last, (memm, crf, hmm))) > 0.9


def test_a_memm_is_normalised_at_each_step_so_later_words_cannot_change_an_earlier_state():
    lesson = lesson_of(*PEOPLE, *PLACES)

    def first_states(learn):
        model, samples = learn(lesson), [lesson_of(f"Zed {word} we").sample for word in ("today", "Oslo")]
        return [one.chains.posterior(model.scores(one), model.transitions).states[0] for one in samples]

    assert np.subtract(*first_states(memm)) == pytest.approx(0, abs=0.02)
    assert np.subtract(*first_states(crf)) != pytest.approx(0, abs=0.02)


def test_em_learns_a_word_from_unlabelled_text():
    lesson = lesson_of(*PEOPLE * 2, *PLACES * 2, "Ash/0 is far", "Ash/0 is far", "Oslo/1 is far")
    unlabelled = lesson_of(*["we live in Quito now"] * 5).sample
    assert tag(hmm(lesson), "Quito is far") != [(0, 1, 1)]
    assert tag(hmm(lesson, unlabelled), "Quito is far") == [(0, 1, 1)]


def test_the_bootstrapped_tagger_earns_its_share_and_keeps_a_class_without_marks():
    chance = np.random.default_rng(0)
    unlearnable = lesson_of(*(f"a w{n}{'/0' * (chance.random() < 0.5)} b" for n in range(200)))
    assert shares_of(unlearnable, unlearnable.marks)[0] > 0.8
    learnable = lesson_of(*PEOPLE * 15)
    assert shares_of(learnable, marks()).tolist() == [pytest.approx(0, abs=0.1), 1]


def test_folds_are_whole_chains_and_cover_every_token():
    for seed in range(20):
        starts = np.append(True, np.random.default_rng(seed).random(3 * seed) < 0.2)
        folds = folds_of(starts)
        assert np.concatenate(folds).tolist() == list(range(len(starts)))
        assert len(folds) <= lessons.FOLDS and all(starts[fold[0]] for fold in folds)
