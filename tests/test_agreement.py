import json
import random
from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score

from bootstrap import BootstrapError, Document
from bootstrap.analysis.agreement import agree
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    Fill,
    PhraseQuestion,
    SpanQuestion,
    TemplateQuestion,
)
from bootstrap.results import Span
from bootstrap.scoring import score_files
from bootstrap.scoring.kappa import Ratings
from bootstrap.scoring.spans import mismatches

TEXT = "Rebels shot Mayor Ana Ruiz in Lima with a rifle on Monday."


def span(words, label):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), "label": label}


ANA = [span("Rebels", "Attacker"), span("Ana Ruiz", "Victim"), span("Lima", "Place"), span("rifle", "Weapon")]
BEN = [
    span("Rebels", "Attacker"),
    span("Mayor Ana Ruiz", "Victim"),
    span("Lima", "Target"),
    span("Monday", "Day"),
]


@pytest.fixture
def file(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("seed", range(5))
def test_kappa_is_scikit_learns(seed):
    draw = random.Random(seed)
    first = draw.choices("abcd"[: 2 + seed % 3], k=60)
    second = [one if draw.random() < seed / 4 else draw.choice("abe") for one in first]
    ratings = Ratings(Counter(zip(first, second, strict=True)))
    assert ratings.kappa == pytest.approx(cohen_kappa_score(first, second))


def test_kappa_is_undefined_without_variety():
    assert Ratings({(True, True): 5}).kappa is Ratings({}).kappa is None


def test_two_peoples_spans_are_compared_though_one_overrode_the_other(empty, file):
    empty.label(file("ana.jsonl", {"id": "a", "text": TEXT, "spans": ANA, "who": "ana"}))
    empty.label(file("ben.jsonl", {"id": "a", "spans": BEN, "label": "relevant", "who": "ben"}))
    found = empty.agree()
    assert (found.first, found.second, found.only_first, found.only_second) == ("ana", "ben", 0, 1)
    assert (found.spans.tally.f1, found.classes["Attacker"].tally.f1, found.labels) == (0.25, 1, None)
    first, second = "A--VV-P--W--", "A-VVV-T----D"
    assert found.spans.ratings.kappa == pytest.approx(cohen_kappa_score([*first], [*second]))
    victims = ([tag == "V" for tag in tags] for tags in (first, second))
    assert found.classes["Victim"].ratings.kappa == pytest.approx(cohen_kappa_score(*victims))
    assert [(one.kind, one.first.says, one.second.says, one.second.text) for one in found.differences] == [
        ("other extent", "Victim", "Victim", "Mayor Ana Ruiz"),
        ("other class", "Place", "Target", "Lima"),
        ("missing", "Weapon", None, "rifle"),
        ("spurious", None, "Day", "Monday"),
    ]
    sides = found.differences[0].first, found.differences[0].second
    assert {side.left + side.text + side.right for side in sides} == {TEXT}


@pytest.mark.parametrize("together", [False, True])
def test_a_label_that_only_agrees_is_kept_and_importing_again_adds_nothing(empty, file, together):
    said = {"ana": "yynnyn", "ben": "ynnnyy"}
    empty.add(*(Document(str(n), f"Text {n}.") for n in range(6)))
    lines = [[{"id": str(n), "label": x, "who": who} for n, x in enumerate(said[who])] for who in said]
    for some in [lines[0] + lines[1]] if together else lines:
        path = file("labels.jsonl", *some)
        assert empty.label(path).recorded == 6
        assert empty.label(path).recorded == 0
    found = empty.agree("ana", "ben")
    assert found.labels.ratings.items == 6
    assert found.labels.ratings.kappa == pytest.approx(cohen_kappa_score(*map(list, said.values())))
    assert [(one.document, one.first.says, one.first.right) for one in found.differences] == [
        ("1", "relevant", "Text 1."),
        ("5", "irrelevant", "Text 5."),
    ]
    assert empty.label(file("again.jsonl", *lines[0])).recorded == 2
    with empty.store() as store:
        assert list(store.judgments().labels.values()) == [x == "y" for x in said["ana"]]


def test_answers_count_by_each_persons_last_word_and_templates_by_fill(empty):
    empty.add(Document("a", TEXT))
    victim, weapon, stage = Fill("Victim", 18, 26), Fill("Weapon", 42, 47), Fill("Stage", value="done")
    rifle, dog = PhraseQuestion("rifle", "Weapon"), PhraseQuestion("dog", "Weapon")
    same = CoreferenceQuestion("a", ((12, 17), (18, 26)))
    with empty.store() as store:
        for question, answer, who in [
            (rifle, Answer(False), "ana"),
            (rifle, Answer(True), "ana"),
            (rifle, None, "ana"),
            (PhraseQuestion("Rifle", "Weapon"), Answer(True), "ben"),
            (dog, Answer(False), "ana"),
            (dog, Answer(True), "ben"),
            (same, Answer(True), "ana"),
            (same, Answer(False), "ben"),
            (TemplateQuestion("a", "attack", (victim, weapon)), Answer(True), "ana"),
            (TemplateQuestion("a", "attack", (weapon, victim, stage)), Answer(True, frozenset({0})), "ben"),
        ]:
            store.record(question, answer, who)
        store.retract(dog)
    found = empty.agree("ana", "ben")
    counts = {kind: (one.ratings.agreed, one.ratings.items) for kind, one in found.answers.items()}
    assert counts == {"phrase": (1, 1), "template": (1, 2), "coreference": (0, 1)}
    assert [(one.second.says, one.second.text) for one in found.differences] == [
        ("no to attack: Weapon", "rifle"),
        ("no to the same as “Mayor”", "Ana Ruiz"),
    ]


def test_a_key_and_an_output_get_the_scorers_figures_and_their_fillers_differences(file):
    def line(spans, *templates):
        events = [{"type": event, "slots": {"Victim": fillers}} for event, fillers in templates]
        return {
            "id": "a",
            "text": TEXT,
            "spans": spans,
            "templates": events,
            "clusters": [[[12, 17], [18, 26]]],
        }

    key = file("key.jsonl", line(ANA, ("attack", [["Ana Ruiz", "Ruiz"], ["Luis"]])))
    output = file("out.jsonl", line(BEN, ("attack", [["the Ruiz"], ["Lima"]]), ("arson", [["Rebels"]])))
    found, scores = agree([key, output]), score_files(key, output)
    assert (found.spans.tally, found.templates, found.clusters.f1) == (
        scores.spans.total,
        scores.templates,
        1,
    )
    assert [
        (one.kind, one.first.text, one.second.text) for one in found.differences if one.layer == "templates"
    ] == [("missing", "Luis", ""), ("spurious", "", "Lima"), ("spurious", "", "Rebels")]


def test_files_of_other_tools_and_spreadsheets_are_compared(tmp_path):
    (tmp_path / "a.conll").write_text("Ana B-PER\nRuiz I-PER\nleft O\nLima B-LOC\n")
    (tmp_path / "b.conll").write_text("Ana B-PER\nRuiz I-PER\nleft O\nLima B-ORG\n")
    assert [one.kind for one in agree([tmp_path / "a.conll", tmp_path / "b.conll"]).differences] == [
        "other class"
    ]
    (tmp_path / "a.csv").write_text("id,label\r\né,yes\r\nb,no\r\n", encoding="utf-16")
    (tmp_path / "b.csv").write_text("id;label\nb;0\né;1\n", encoding="utf-8-sig")
    assert agree([tmp_path / "a.csv", tmp_path / "b.csv"]).labels.ratings.kappa == 1


@pytest.mark.parametrize("seed", range(20))
def test_every_span_of_one_side_alone_is_in_just_one_difference(seed):
    draw = random.Random(seed)
    gold, predicted = (
        {Span(start, start + draw.randint(1, 4), draw.choice("AB")) for start in draw.choices(range(20), k=9)}
        for _ in range(2)
    )
    found = mismatches(gold, predicted)
    assert Counter(key for _, key, _ in found if key) == Counter(gold - predicted)
    assert Counter(guess for _, _, guess in found if guess) == Counter(predicted - gold)
    missing, spurious = ([a or b for kind, a, b in found if kind == name] for name in ("missing", "spurious"))
    assert not any(a.start < b.end and b.start < a.end for a in missing for b in spurious)


def test_what_cannot_be_compared_is_refused_with_the_cause(empty, file):
    key = file("key.jsonl", {"id": "a", "text": TEXT, "spans": ANA, "who": "ana"})
    empty.label(key)
    for sides, message in [
        ((), "Name two people or files.*ana"),
        (("ana", "bem"), "'bem' is neither a file nor a person.*ana"),
        (("ana", file("b.jsonl", {"id": "b", "spans": []})), "nothing in common"),
        (("ana", file("c.jsonl", {"id": "a", "text": "Other.", "spans": []})), "different texts for 'a'"),
        ((key, file("d.jsonl", {"id": "a", "label": "perhaps"})), "line 1"),
    ]:
        with pytest.raises(BootstrapError, match=message):
            empty.agree(*sides)


def test_the_command_needs_no_project_for_two_files(file, command):
    file("key.jsonl", {"id": "a", "text": TEXT, "spans": ANA})
    file("out.jsonl", {"id": "a", "spans": BEN})
    done = command("agree", "key.jsonl", "out.jsonl", "--limit", 1)
    assert "4 differences: 1 other extent, 1 other class, 1 missing, 1 spurious." in done.stdout
    assert "Mayor [Ana Ruiz] in" in done.stdout and "shot [Mayor Ana Ruiz] in" in done.stdout
    assert "Showing 1" in done.stderr
    written = json.loads(command("agree", "key.jsonl", "out.jsonl", "--json").stdout)
    assert (written["spans"]["f1"], written["spans"]["items"], len(written["differences"])) == (0.25, 12, 4)


def test_answers_about_single_spans_are_compared(small):
    with small.store() as store:
        for who, yes in (("ana", True), ("ben", False)):
            store.record(SpanQuestion("007", 0, 6, "Victim"), Answer(yes), who)
    found = small.agree()
    [difference] = found.differences
    assert (list(found.answers), difference.first.text, difference.second.says) == (
        ["span"],
        "Rebels",
        "no to Victim",
    )
