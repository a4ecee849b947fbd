import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootstrap.corpus.labels import Answered, Labelled, read_labels
from bootstrap.corpus.readers import Problem, read
from bootstrap.document import Document, Passage
from bootstrap.errors import BootstrapError
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    KeyTemplate,
    PatternQuestion,
    PhraseQuestion,
    TemplateQuestion,
)
from bootstrap.questions_json import format_answer, parse_answer, question_from_json, question_to_json
from bootstrap.results import Span

SAMPLE = Path(__file__).parents[1] / "corpora/sample"
TEMPLATE = TemplateQuestion(
    "a1",
    "kidnapping",
    (Fill("Victim", 0, 3), Fill("Victim", 8, 12), Fill("Stage", value="attempted")),
    (0, 30),
)
QUESTIONS = [
    DocumentQuestion("007"),
    PhraseQuestion("car bomb", "Weapon", (Passage("a1", 5, 13),)),
    PatternQuestion("detonated <object>", class_name="Weapon"),
    PatternQuestion("<subject> was kidnapped", event="kidnapping", slot="Victim"),
    TEMPLATE,
    CoreferenceQuestion("a1", ((0, 6), (40, 44))),
]


@pytest.fixture
def labels(tmp_path):
    def labels(*lines):
        path = tmp_path / ("a.csv" if isinstance(lines[0], str) else "a.jsonl")
        path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        return list(read_labels(path))

    return labels


def test_every_layer_is_read(labels):
    line = {
        "id": "a1",
        "text": "Ana Ruiz fled. Ruiz hid.",
        "desk": "World",
        "label": "relevant",
        "spans": [{"start": 0, "end": 8, "label": "Victim"}, {"start": 0, "end": 2.0, "label": "Victim"}],
        "templates": [{"type": "escape", "slots": {"Who": [["Ana Ruiz", "Ruiz"]], "From": []}}],
        "clusters": [[[0, 8], [15, 19]]],
        "who": "ana",
        "when": "2017-02-07",
    }
    [found] = labels(line)
    assert found == Labelled(
        found.place,
        "a1",
        Document("a1", line["text"], {"desk": "World"}),
        True,
        (Span(0, 8, "Victim"), Span(0, 2, "Victim")),
        (KeyTemplate("escape", {"Who": (("Ana Ruiz", "Ruiz"),), "From": ()}),),
        (((0, 8), (15, 19)),),
        "ana",
        "2017-02-07",
    )


def test_an_empty_layer_is_not_an_absent_one(labels):
    [found] = labels({"id": 7, "spans": []})
    assert found == Labelled(found.place, "7", spans=())


@pytest.mark.parametrize(
    ("yes", "no"), [("Relevant", "IRRELEVANT"), ("yes", " No"), (1, 0), ("TRUE", "false"), (True, False)]
)
def test_labels_have_many_spellings(labels, yes, no):
    as_json = labels({"id": "a", "label": yes}, {"id": "b", "label": no})
    as_csv = labels("ID;Label", f"a;{yes}", f"b;{no}")
    assert [line.relevant for line in as_json + as_csv] == [True, False, True, False]


def test_a_blank_label_is_unknown_and_a_remark_is_not_the_text(labels):
    found = labels("id,label,remark", "007,,I am not at all sure about this one", "1e5,no,")
    assert [(line.id, line.relevant, line.document) for line in found] == [
        ("007", None, None),
        ("1e5", False, None),
    ]


def test_a_made_up_id_is_the_one_that_add_gives(labels, tmp_path):
    [line] = labels("text,label", "A bomb went off.,yes")
    [record] = read([tmp_path / "a.csv"])
    assert (line.id, line.named) == (record.document.id, False)


@pytest.mark.parametrize(
    ("layer", "reason"),
    [
        ({"label": "maybe"}, "'maybe'"),
        ({"spans": [{"start": 0, "end": 5, "label": "A"}]}, "ends at 4"),
        ({"spans": [{"start": 3, "end": 1, "label": "A"}]}, "start < end"),
        ({"spans": [{"start": "0", "end": 1, "label": "A"}]}, "whole numbers"),
        ({"spans": [{"start": 0, "end": 1}]}, "no label"),
        ({"spans": [[0, 1, "A"]]}, '"start"'),
        ({"templates": [{"slots": {}}]}, "without a type"),
        ({"templates": [{"type": "a", "slots": {"V": ["Ana"]}}]}, '[["Ana Ruiz"'),
        ({"clusters": [[[0, 1], [2, 9]]]}, "ends at 4"),
        ({"clusters": [[0, 1]]}, "[[[0, 6]"),
        ({"id": None, "text": None, "label": "yes"}, "neither an id nor a text"),
    ],
)
def test_a_wrong_layer_gives_its_line(labels, layer, reason):
    good, bad = labels({"id": "a", "label": "yes"}, {"id": "b", "text": "four", **layer})
    assert good.relevant
    assert isinstance(bad, Problem) and bad.place.endswith("line 2") and reason in bad.reason


def test_a_file_that_is_not_labels_says_so(labels, tmp_path):
    with pytest.raises(BootstrapError, match=r"no judgments.*'verdict'"):
        labels("id,verdict", "a,yes")
    with pytest.raises(BootstrapError, match="--relevant"):
        list(read_labels(tmp_path))
    with pytest.raises(BootstrapError, match="There is no file"):
        list(read_labels(tmp_path / "gone.csv"))


def test_the_samples_labels_are_balanced_and_name_its_stories():
    found = list(read_labels(SAMPLE / "labels.jsonl"))
    assert sorted(line.relevant for line in found) == [False] * 10 + [True] * 10
    assert {line.id for line in found} <= {record.document.id for record in read([SAMPLE / "news.jsonl"])}


def test_exported_answers_are_read_among_layers(labels):
    asked = question_to_json(TEMPLATE)
    answered, skipped, wrong, layer = labels(
        asked | {"answer": "n 2", "who": "ana", "when": "2017-02-07"},
        asked | {"answer": "s"},
        asked | {"answer": "n 4"},
        {"id": "a1", "clusters": [], "who": "luis"},
    )
    assert answered == Answered(answered.place, TEMPLATE, Answer(True, frozenset({1})), "ana", "2017-02-07")
    assert skipped.answer is None
    assert "from 1 to 3" in wrong.reason
    assert (layer.clusters, layer.who) == ((), "luis")


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_survives_json(question):
    assert vars(question_from_json(json.loads(json.dumps(question_to_json(question))))) == vars(question)


def test_a_question_has_only_the_keys_that_apply():
    assert set(question_to_json(QUESTIONS[2])) == {"kind", "pattern", "class", "examples"}
    assert question_to_json(TEMPLATE)["fills"][1:] == [
        {"slot": "Victim", "start": 8, "end": 12},
        {"slot": "Stage", "value": "attempted"},
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"kind": "word"}, "The kinds are"),
        ({"kind": "phrase", "phrase": "gun"}, '"class"'),
        ({"kind": "template", "document": "a", "event": "b", "fills": [{"slot": "c"}]}, '"start"'),
        ({"kind": "coreference", "document": "a", "mentions": []}, "two"),
    ],
)
def test_a_malformed_question_says_what_it_lacks(data, message):
    with pytest.raises(BootstrapError, match=message):
        question_from_json(data)


@settings(derandomize=True, deadline=None, database=None)
@given(st.just(Answer(False)) | st.builds(Answer, st.just(True), st.frozensets(st.integers(0, 2))))
def test_an_answer_survives_being_typed(answer):
    assert parse_answer(f" {format_answer(answer).upper()}\n", TEMPLATE) == answer


@pytest.mark.parametrize(
    ("typed", "question"),
    [("n 1", QUESTIONS[0]), ("", QUESTIONS[0]), ("n 0", TEMPLATE), ("y 1", TEMPLATE), ("n -1", TEMPLATE)],
)
def test_a_wrong_answer_says_what_to_type(typed, question):
    with pytest.raises(BootstrapError, match="Answer y"):
        parse_answer(typed, question)
