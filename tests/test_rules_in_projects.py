"""Rules beside the model and the user's judgments, and rules that are learned, exported and put back."""

import io
import json
import shutil
from dataclasses import replace

import pytest

from bootstrap import Document, Project, methods, pipeline
from bootstrap.errors import BootstrapError
from bootstrap.judgments import Answer, Fill, Judgments, PhraseQuestion, TemplateQuestion
from bootstrap.results import Span
from bootstrap.rules.learning import LEARNERS
from bootstrap.task.spec import Event, RuleFile, Slot, Task

STORY = Document(
    "story", "Gunmen kidnapped two aid workers and a nurse near Kabul. A car bomb hit the hotel."
)
FORMS = """
[events.talk]
one_per_document = true
slots = { Who = { class = "Speaker", max = 1 }, Where = "Room" }

[events.move]
triggers = ["move"]
slots = { Mover = "Host", To = "City" }
"""


def slots(template):
    return {f.slot: [g.value for g in template.fillers if g.slot == f.slot] for f in template.fillers}


def tagged(result):
    return {(result.document.text[span.start : span.end], span.label) for span in result.spans}


@pytest.fixture(scope="module")
def ventures(tmp_path_factory):
    project = Project.init(tmp_path_factory.mktemp("rules") / "ventures", "joint-ventures")
    project.add(project.folder.root / "sample")
    project.learn()
    return project


def test_the_cascade_fills_joint_ventures_with_rules_alone(ventures):
    results = {result.document.id: result for result in ventures.extract()}
    tie_up, production = map(slots, results["bicycles"].templates)
    assert "bicycle frames" in tie_up.pop("Activity")[0]
    assert tie_up == {
        "Partner": ["Harukawa Cycle Co.", "a local concern", "a Korean trading house"],
        "Venture": ["Harukawa Saigon Co."],
        "Place": ["Vietnam"],
        "Capital": ["12 million dollars"],
    }
    assert production == {
        "Company": ["Harukawa Saigon Co."],
        "Product": ["bicycle frames"],
        "Start": ["2020-03"],
    }
    assert not results["results"].templates
    assert all(span.rule and span.label[0] != "_" for result in results.values() for span in result.spans)
    assert ventures.status().next[0].command


def test_search_finds_a_pattern_whose_class_only_a_rule_makes(empty):
    (empty.folder.root / "rules" / "mine.rules").write_text("nurse => create Medic", encoding="utf-8")
    empty.add(["Gunmen kidnapped a nurse near Kabul.", "Gunmen kidnapped a driver near Herat."])
    empty.learn()
    assert empty.search("kidnap [Medic]", by="pattern").total == 1


def test_explain_names_the_rule(ventures):
    phrase, filler = ventures.explain("Harukawa Saigon Co.")
    assert phrase.verdict == "is tagged as Company by a rule"
    assert "=> create Company (rules/cascade.rules line 7)" in dict(phrase.facts)["rule"]
    assert "=> fill tie_up (rules/cascade.rules line" in filler.facts[0][1]
    (rule,) = ventures.explain("rules/cascade.rules line 7")
    assert rule.kind == "rule" and rule.examples


def test_a_changed_rule_makes_the_run_stale_and_extract_keeps_the_stored_ones(ventures, tmp_path, command):
    project = Project(shutil.copytree(ventures.folder.root, tmp_path / "copy"))
    file = project.folder.root / "rules" / "more.rules"
    file.write_text("[Company] => delete\nzebra => delete\n")
    assert project.status().model.stale == ("task",)
    (result,) = project.extract(["Alder Inc. and Birch Ltd. will form a joint venture."])
    assert slots(result.templates[0]) == {"Partner": ["Alder Inc.", "Birch Ltd."]}
    assert project.learn().findings.advice == (
        "This rule matches nothing in the corpus: rules/more.rules line 2.",
    )
    file.write_text("\n[Compny] => delete")
    assert "rules/more.rules line 2, column 2" in command("-C", "copy", "status", status=1).stderr


@pytest.fixture(scope="module")
def ruled(learned_once):
    with learned_once.store() as store:
        documents, task = store.documents()[:25], store.task()

    def run(rules, answers=None, **layers):
        own = replace(
            task, seeds={**task.seeds, "Building": ()}, rules=(RuleFile("rules/mine.rules", rules),)
        )
        judgments = Judgments(answers or {}, **layers)
        return pipeline.learn(
            [*documents, STORY], own, judgments, methods.choose([]), learned_once.folder.cache
        )

    return run


def test_a_rule_beats_the_model_in_spans_and_in_slots(ruled):
    rules = """"gunmen" => delete
"two aid workers" => create Victim 0.1
near <noun> => create Target 0.1
kidnap <Victim: object [lemma=nurse]> => fill kidnapping
[Weapon] hit ... <[Target]> => relabel Building"""
    result = ruled(rules).results[-1]
    assert tagged(result) >= {("two aid workers", "Victim"), ("car bomb", "Weapon"), ("hotel", "Building")}
    assert "Gunmen" not in dict(tagged(result))
    (kidnapping,) = (slots(template) for template in result.templates if template.event == "kidnapping")
    assert kidnapping == {"Victim": ["nurse"], "Place": ["Kabul"]}


def test_a_judgment_beats_a_rule(ruled):
    rules = """=> forget kidnapping
"nurse" | "gunmen" => create Victim
"hotel" | "car bomb" => delete
<Perpetrator: subject> kidnap <Victim: object> => fill kidnapping"""
    start = STORY.text.index("Kabul")
    fills = (Fill("Perpetrator", 0, 6), Fill("Place", start, start + 5))
    answers = {
        PhraseQuestion("nurse", "Victim"): Answer(False),
        PhraseQuestion("hotel", "Target"): Answer(True),
        TemplateQuestion(STORY.id, "kidnapping", fills): Answer(True, frozenset([0])),
    }
    learned = ruled(rules, answers, spans={"n03": (Span(2, 10, "Weapon"),)})
    result = learned.results[-1]
    assert {("Gunmen", "Victim"), ("hotel", "Target")} <= tagged(result)
    assert not {("nurse", "Victim"), ("car bomb", "Weapon")} & tagged(result)
    (kidnapping,) = (slots(template) for template in result.templates if template.event == "kidnapping")
    assert kidnapping == {"Victim": ["aid workers"], "Place": ["Kabul"]}
    assert tagged(learned.results[2]) == {("car bomb", "Weapon")}
    assert ("nurse", "Victim") not in tagged(next(pipeline.extract(learned.model, [STORY])))
    denied = ruled(rules, {TemplateQuestion(STORY.id, "kidnapping", fills[:1]): Answer(False)})
    assert "kidnapping" not in [template.event for template in denied.results[-1].templates]


@pytest.mark.parametrize(("words", "expected"), [("nurse", [{"Who": ["nurse"]}]), ("zebra", [])])
def test_a_slot_for_a_class_that_only_rules_make_takes_nothing_else(words, expected):
    event = Event("kidnapping", ("kidnap",), (Slot("Who", ("Medic",)),))
    task = Task(seeds={"Medic": ()}, events=(event,), rules=(RuleFile("mine", f"{words} => create Medic"),))
    learned = pipeline.learn([STORY, Document("empty", "")], task, Judgments(), methods.choose([]), None)
    assert list(map(slots, learned.results[0].templates)) == expected
    assert not next(pipeline.extract(learned.model, [Document("x", "?")])).templates


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """Notices of talks, of which two in three are marked up and have their templates."""
    project = Project.init(tmp_path_factory.mktemp("rules") / "forms")
    (project.folder.root / "bootstrap.toml").write_text(FORMS)
    for name in ("Speaker", "Room", "Host", "City"):
        (project.folder.root / "seeds" / f"{name}.txt").touch()
    people = ["Ana Ruiz", "Luis Paz", "Marta Oduya", "Samuel Adeyo", "Edith Vale", "Omar Haddad"]
    lines = []
    for number in range(12):
        who, host = people[number % 6], people[(number + 1) % 6]
        room, city = (
            f"{['Oak', 'Elm', 'Ash'][number % 3]} Hall",
            ["Lima", "Oslo", "Rome", "Cairo"][number % 4],
        )
        text = f"Speaker: {who}\n\nRoom: {room}\n\nFee: {number}\n\n{host} has moved to {city}."
        runs = {"Speaker": who, "Room": room, "Host": host, "City": city}.items()
        layers = {
            "spans": [
                {"start": text.index(words), "end": text.index(words) + len(words), "label": label}
                for label, words in runs
            ],
            "templates": [
                {"type": "talk", "slots": {"Who": [[who]], "Where": [[room]]}},
                {"type": "move", "slots": {"Mover": [[host]], "To": [[city]]}},
            ],
        }
        lines.append(json.dumps({"id": str(number), "text": text} | (layers if number > 3 else {})))
    (project.folder.root / "marked.jsonl").write_text("\n".join(lines))
    project.label(project.folder.root / "marked.jsonl")
    return project


@pytest.mark.parametrize("method", LEARNERS)
def test_exported_rules_give_the_same_results(forms, method):
    file = forms.folder.root / "rules" / "learned.rules"
    file.unlink(missing_ok=True)
    forms.learn(method)
    before = list(forms.extract())
    assert list(map(slots, before[0].templates)) == [
        {"Who": ["Ana Ruiz"], "Where": ["Oak Hall"]},
        {"Mover": ["Luis Paz"], "To": ["Lima"]},
    ]
    assert not forms.export("rules", file).notes
    forms.learn()
    assert list(forms.extract()) == before


def test_the_default_model_is_exported_as_well_as_can_be(learned):
    written = io.StringIO()
    assert "other results" in learned.export("rules", written).notes[0]
    text = written.getvalue()
    assert '"car bomb"' in text and "object> => create" in text and "]> => fill" in text
    (learned.folder.root / "rules" / "learned.rules").write_text(text, encoding="utf-8")
    assert learned.task.rules
    with pytest.raises(BootstrapError, match=r"End its name with: \.rules"):
        learned.export("rules", learned.folder.root / "rules.csv")


def test_every_rule_learner_is_a_tagging_method():
    assert all(methods.choose([name])["tagging"] == name for name in LEARNERS)
    with pytest.raises(BootstrapError, match="Name one of them"):
        methods.choose(["whisk", "lookup"])
