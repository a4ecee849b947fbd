"""The named methods against cases that are worked out on paper."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from bootstrap.evidence import NEVER
from bootstrap.lexicon import classic
from bootstrap.lexicon.pool import Pool, rlogf
from bootstrap.patterns import ranking

# Phrases 0 and 1 are the seeds. Pattern 0 extracts both and phrase 2; pattern 1 both and phrases 2, 3 and 4;
# pattern 2 extracts phrases 2 to 5, and pattern 3 phrases 5 and 6.
EXTRACTS = csr_array(
    np.array(
        [[1, 1, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 1, 1], [0, 0, 0, 1]],
        "f",
    )
)


def state(*classes):
    members = np.column_stack([np.isin(np.arange(7), some) for some in classes])
    return classic.State(EXTRACTS, members, 0, ~members.any(axis=1), np.ones(4, bool), np.zeros(4, bool), 1)


def test_rlogf_is_precision_times_log_hits():
    assert rlogf(EXTRACTS, np.arange(7) < 3) == pytest.approx([np.log2(3), 3 / 5 * np.log2(3), 0, 0])


def test_mutual_takes_all_that_the_best_pattern_extracts():
    phrases, patterns = classic.mutual(state([0, 1]))
    assert (phrases.tolist(), patterns.tolist()) == ([2], [0])


def test_meta_prefers_the_phrases_that_most_of_its_patterns_extract():
    # Its inner loop takes patterns 0, 1 and 2. Phrase 2 is in three of them, 3 and 4 in two, and 5 in one.
    phrases, patterns = classic.meta(state([0, 1]))
    assert (phrases.tolist(), patterns.tolist()) == ([2, 3, 4, 5], [0, 1, 2])


def test_basilisk_scores_a_phrase_by_all_its_patterns_less_its_best_rival():
    # Alone, phrase 2 scores 2/3 log2(3) and phrases 3 and 4 score 1/2 log2(3).
    assert classic.basilisk(state([0, 1]))[0].tolist() == [2, 3, 4]
    # A rival that holds 4 and 5 gives phrase 3 (1 + log2(3))/2 and phrase 2 (1 + log2(3))/3: only 2 stays ahead.
    assert classic.basilisk(state([0, 1], [4, 5]))[0].tolist() == [2]


def test_the_loop_records_rounds_and_why_it_stopped_and_obeys_a_refused_pattern():
    def grow(verdicts):
        none = np.zeros(0, int)
        pool = Pool(
            np.zeros((7, 1)),
            EXTRACTS,
            np.ones(7),
            np.ones((7, 1), bool),
            [np.arange(2)],
            [none],
            np.arange(7) < 2,
            verdicts,
            np.zeros(7, bool),
        )
        return classic.grow(pool, classic.mutual)

    growth = grow(np.zeros((4, 1), int))
    assert growth.phrase_round[:, 0].tolist() == [0, 0, 1, 2, 2, 3, NEVER]
    assert growth.pattern_round[:, 0].tolist() == [1, 2, 3, NEVER]
    assert "no pattern was left" in growth.stopped
    assert grow(np.array([[0], [-1], [0], [0]])).members[:, 0].tolist() == [True] * 3 + [False] * 4


def test_autoslog_ts_ranks_only_patterns_that_are_mostly_in_relevant_documents():
    score, rate = ranking.autoslog_ts(csr_array(np.array([[3.0, 1], [3, 0], [2, 1]])), np.array([1.0, 1, 0]))
    assert rate == pytest.approx([0.75, 0.5])
    assert score == pytest.approx([0.75 * 3, 0])


def test_exdisco_lets_patterns_and_documents_vouch_for_each_other():
    # Documents 0 to 2 hold the seed pattern. Pattern 0 is in documents 0 to 3, so its precision is 3/4, and
    # document 3 gets that relevance. Pattern 1, in documents 2 to 4, then rises from 1/3 to (1 + 3/4)/3.
    matrix = csr_array(np.array([[1.0, 0], [1, 0], [1, 1], [1, 1], [0, 1], [0, 0]]))
    start = np.array([[1.0], [1], [1], [0], [0], [0]])
    found = ranking.exdisco(matrix, start, np.ones(6), np.zeros((2, 1), int), ranking.EXDISCO)
    assert found.round[:, 0].tolist() == [1, 2]
    assert found.score[:, 0] == pytest.approx([0.75 * np.log2(3), 1.75 / 3 * np.log2(1.75)])
    assert found.relevant == (4, 5)
    assert ranking.document_relevance(matrix, np.array([[0.5], [0.5]]))[:, 0] == pytest.approx(
        [0.5, 0.5, 0.75, 0.75, 0.5, 0]
    )
