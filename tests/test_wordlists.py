import json

import pytest
from scipy.stats import chi2_contingency

from bootstrap import BootstrapError, Document
from bootstrap.analysis.wordlists import Frequency, log_likelihood
from tests.test_search import mark


def lists(project, *classes, **options):
    return {
        (one.class_name, one.place): [(word.word, word.count, word.total) for word in one.words]
        for one in project.contexts(*classes, **options)
    }


def test_words_are_counted_whatever_their_case_and_shown_as_most_often_spelled(empty):
    empty.add(["Café, Café and cafe\u0301.", "CAFÉ don't pay the U.S. 1,500.50 for Ana's car-bombs"])
    found = empty.words()
    assert found.words[0] == Frequency("Café", 4, 2)
    assert {one.word for one in found.words} >= {"don't", "U.S", "1,500.50", "Ana", "'s", "car", "bombs"}
    assert (found.total, found.distinct, len(empty.words(3).words)) == (15, 12, 3)


def test_contexts_stay_in_the_sentence_and_count_only_documents_with_mark_up(empty):
    text = 'They shot Mr. Ana Ruiz. Luis Paz\'s aide met Mr "Ruiz" there.'
    empty.add(Document("a", text), Document("none", "Mr Nobody."), Document("unknown", "Mr Ruiz."))
    mark(empty, "a", (14, 22, "Person"), (24, 32, "Person"), (48, 52, "Person"), (35, 39, "Role"))
    mark(empty, "none")
    assert lists(empty, "person", sort="count") == {
        ("Person", "before"): [("Mr", 2, 3)],
        ("Person", "inside"): [("Ruiz", 2, 2), ("Ana", 1, 1), ("Luis", 1, 1), ("Paz", 1, 1)],
        ("Person", "after"): [("'s", 1, 1), ("there", 1, 1)],
    }
    assert lists(empty, limit=1)["Role", "after"] == [("met", 1, 1)]
    with pytest.raises(BootstrapError, match="bootstrap learn"):
        empty.contexts(marked_by="model")


def test_a_rare_word_that_keeps_to_a_place_is_more_distinctive_than_a_common_one(empty):
    empty.add(Document("a", "the X the X the X dr X dr X" + " the end" * 30))
    mark(empty, "a", *((start, start + 1, "P") for start in (4, 10, 16, 21, 26)))
    assert [word for word, *_ in lists(empty)["P", "before"]] == ["dr", "the"]
    assert [word for word, *_ in lists(empty, sort="count")["P", "before"]] == ["the", "dr"]


@pytest.mark.parametrize(("both", "sign"), [(9, 1), (1, -1), (30, 1)])
def test_distinctiveness_is_scipys_g_test_with_a_sign(both, sign):
    table = [[both, 30 - both], [100 - both, 870 + both]]
    expected = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(both, 30, 100, 1000) == pytest.approx(sign * expected)


def test_the_commands_list_the_models_mark_up(small, command):
    lines = [json.loads(line) for line in command("-C", "small", "contexts", "--json").stdout.splitlines()]
    assert [(line["place"], line["word"]) for line in lines] == [
        ("before", "kidnapped"),
        ("inside", "Ana"),
        ("inside", "Ruiz"),
        ("after", "yesterday"),
    ]
    assert "Before Victim (1 span)" in command("-C", "small", "contexts").stdout
    done = command("-C", "small", "words", "--limit", 1)
    assert done.stdout.splitlines()[-1].split() == ["Ana", "1", "125,000", "1"]
    assert "8 words" in done.stderr
