"""What holds of the whole pipeline, whatever the method and whatever the user has supplied."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from bootstrap import methods, pipeline
from bootstrap.document import Document
from bootstrap.judgments import (
    KINDS,
    Answer,
    DocumentQuestion,
    Fill,
    Judgments,
    KeyTemplate,
    PatternQuestion,
    PhraseQuestion,
    TemplateQuestion,
    cost,
)
from bootstrap.pipeline.learning.stages import run_stages
from bootstrap.progress import SILENT
from bootstrap.results import Span
from bootstrap.review.queue import Queue
from bootstrap.task.config import load_task
from bootstrap.task.spec import Event, Seed, Slot, Task

ROOT = Path(__file__).parents[1]
TERRORISM = load_task(ROOT / "seeds" / "terrorism")
ROWS = [json.loads(line) for line in (ROOT / "corpora/sample/news.jsonl").read_text("utf-8").splitlines()]
NEWS = [Document(row["id"], row["text"], {"date": row["date"]}) for row in ROWS]
LABELS = {
    DocumentQuestion(row["id"]): Answer(row["label"] == "relevant")
    for row in map(json.loads, (ROOT / "corpora/sample/labels.jsonl").read_text("utf-8").splitlines())
}
NAMED = [method.name for method in methods.METHODS if method.name != methods.AUTO]
STORY = Document(
    "new",
    "Gunmen kidnapped two aid workers near Kabul on Tuesday, police said. The Taliban later claimed the "
    "kidnapping. The aid workers were travelling in a truck.",
    {"date": "2020-03-05"},
)


@pytest.fixture(scope="module")
def learn(learned_once):
    def run(documents=NEWS, task=TERRORISM, answers=None, names=(), **layers):
        judgments = Judgments(LABELS | (answers or {}), **layers)
        return pipeline.learn(documents, task, judgments, methods.choose(names), learned_once.folder.cache)

    return run


@pytest.fixture(scope="module")
def default(learn):
    return learn()


def tagged(learned, label):
    return {
        r.document.text[s.start : s.end].lower() for r in learned.results for s in r.spans if s.label == label
    }


def slots(template):
    return {
        slot: {f.value for f in template.fillers if f.slot == slot}
        for slot in {f.slot for f in template.fillers}
    }


def test_a_new_story_gets_its_template_with_evidence(default):
    (result,) = pipeline.extract(default.model, [STORY])
    (template,) = result.templates
    assert result.relevant
    assert (template.event, template.modality) == ("kidnapping", "happened")
    assert slots(template) | {"Perpetrator": slots(template)["Perpetrator"] & {"Gunmen"}} == {
        "Perpetrator": {"Gunmen"},
        "Victim": {"aid workers"},
        "Place": {"Kabul"},
        "Date": {"2020-03-03"},
    }
    victim = next(filler for filler in template.fillers if filler.slot == "Victim")
    assert (STORY.text[victim.start : victim.end], victim.pattern) == ("aid workers", "kidnap <object>")
    assert any(
        {STORY.text[a:b] for a, b in chain} == {"two aid workers", "The aid workers"}
        for chain in result.clusters
    )


def test_a_seed_that_the_corpus_lacks_is_named_and_still_found_later(default):
    assert any("'PKK' is not in the corpus" in problem.message for problem in default.findings.seed_problems)
    (result,) = pipeline.extract(
        default.model, [Document("x", "The army blamed ISIS for the bombing of a hotel.")]
    )
    assert Span(16, 20, "Group") in [replace(span, confidence=1.0) for span in result.spans]


def test_every_loop_says_why_it_stopped_and_every_entry_where_it_came_from(default):
    findings = default.findings
    assert {loop.stage for loop in findings.loops if loop.stopped} == {"lexicon", "patterns", "relevance"}
    learned = [entry for entry in findings.lexicon if entry.accepted and entry.source == "learned"]
    assert all(entry.round > 0 and entry.examples and entry.reason for entry in learned)
    assert any(entry.patterns and entry.resembles for entry in learned)


def test_the_order_of_documents_changes_nothing(learn, default):
    shuffled = learn(random.Random(1).sample(NEWS, len(NEWS)))
    assert shuffled.model == default.model
    assert sorted(shuffled.results, key=lambda r: r.document.id) == sorted(
        default.results, key=lambda r: r.document.id
    )


def test_a_result_does_not_depend_on_its_batch_and_is_what_learn_stored(default):
    def outline(result):
        return (
            round(result.relevance, 3),
            [(span.start, span.end, span.label) for span in result.spans],
            [(template.event, slots(template)) for template in result.templates],
            result.clusters,
        )

    unlabelled = [
        r for r in default.results if r.templates and DocumentQuestion(r.document.id) not in LABELS
    ][:4]
    together = pipeline.extract(default.model, [r.document for r in unlabelled])
    for stored, batched in zip(unlabelled, together, strict=True):
        (alone,) = pipeline.extract(default.model, [stored.document])
        assert outline(alone) == outline(batched) == outline(stored)


def test_copies_count_once_and_share_their_incident(learn, default):
    story = next(
        result
        for result in default.results
        if len(result.templates) == 1 and len(result.templates[0].fillers) > 3
    )
    copies = [
        replace(story.document, id="z-copy"),
        replace(story.document, id="z-reprint", text=story.document.text + " (AP)"),
    ]
    learned = learn([*NEWS, copies[0]])
    assert learned.model == default.model
    found = [
        r
        for r in learn([*NEWS, *copies]).results
        if r.document.id in (story.document.id, "z-copy", "z-reprint")
    ]
    assert len({result.templates[0].incident for result in found}) == 1
    assert len({t.incident for r in learned.results for t in r.templates}) > 15


@pytest.mark.parametrize("name", NAMED)
def test_every_method_keeps_the_seeds_obeys_a_no_and_repeats_itself(learn, name):
    refusal = {
        PhraseQuestion("Soldiers", "Victim"): Answer(False),
        PhraseQuestion("police", "Attacker"): Answer(False),
    }
    learned = learn(answers=refusal, names=[name])
    accepted = {(e.class_name, e.phrase.lower()) for e in learned.findings.lexicon if e.accepted}
    assert {("Weapon", "car bomb"), ("Attacker", "gunmen")} <= accepted
    assert not {("Victim", "soldiers"), ("Attacker", "police")} & accepted
    assert "soldiers" not in tagged(learned, "Victim")
    assert name in learned.findings.methods.values()
    assert any(result.templates for result in learned.results)
    assert learn(answers=refusal, names=[name]).model == learned.model


AWKWARD = ["", " \n", "?!...", "爆弾が爆発した。", "bomb", "A bomb exploded.", "7"]
TASKS = {
    "empty": Task(),
    "seeds": Task(seeds={"Weapon": (Seed("bomb"),), "Absent": (Seed("zebra"),), "Blank": ()}),
    "trigger": Task(events=(Event("blast", ("explode",)),)),
    "built-in": Task(events=(Event("blast", (), (Slot("Who", ("@person",)),)),)),
    "terrorism": TERRORISM,
}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
@pytest.mark.parametrize(
    "texts", [AWKWARD, ["?"], ["Hello"], [row["text"] for row in ROWS[:3]]], ids=range(4)
)
def test_any_task_learns_from_almost_nothing(learn, task, texts):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    learned = learn(documents, task)
    assert [result.document for result in learned.results] == documents
    assert learned.findings.advice
    for text in AWKWARD[::3]:
        (result,) = pipeline.extract(learned.model, [Document("x", text)])
        assert 0 <= result.relevance <= 1
        assert text.strip() or not (result.spans or result.templates)
    queue = Queue(documents, task, Judgments(), methods.choose([]), None, KINDS)
    assert queue.next(Judgments(), 0) is None
    assert cost(queue.next(Judgments(), 1) or DocumentQuestion("")) == 1


def test_answers_about_a_template_beat_the_model(learn, default):
    result = next(r for r in default.results if len(r.templates) == 1 and len(r.templates[0].fillers) > 3)
    (template,) = result.templates
    fills = tuple(Fill(filler.slot, filler.start, filler.end) for filler in template.fillers)
    question = TemplateQuestion(result.document.id, template.event, fills)

    def after(answer):
        return next(
            r for r in learn(answers={question: answer}).results if r.document == result.document
        ).templates

    (corrected,) = after(Answer(True, frozenset([0])))
    values = {filler.value: filler.confidence for filler in corrected.fillers}
    assert template.fillers[0].value not in values
    assert all(values[filler.value] == 1 for filler in template.fillers[1:])
    assert template.event not in [other.event for other in after(Answer(False))]


def test_an_accepted_event_pattern_becomes_a_trigger(learn, default):
    story = [Document("x", "Gunmen seized six villagers near Kabul on Monday.")]
    vouched = learn(answers={PatternQuestion("[Attacker] seize", event="kidnapping"): Answer(True)})
    assert not next(pipeline.extract(default.model, story)).templates
    assert [t.event for t in next(pipeline.extract(vouched.model, story)).templates] == ["kidnapping"]


def test_imported_layers_are_kept_and_teach_a_class_that_has_no_seeds(learn):
    days = ("Monday", "Tuesday", "Wednesday", "Thursday")
    spans = {
        d.id: tuple(
            Span(d.text.index(day), d.text.index(day) + len(day), "Day") for day in days if day in d.text
        )
        for d in NEWS[:20]
        if not any(day in d.text for day in ("Friday", "Saturday", "Sunday"))
    }
    key = KeyTemplate("bombing", {"Victim": (("nobody",),)})
    learned = learn(spans=spans, templates={NEWS[0].id: (key,)})
    assert all(
        result.spans == spans[result.document.id] for result in learned.results if result.document.id in spans
    )
    assert "friday" in tagged(learned, "Day")
    assert [(t.event, slots(t), t.confirmed) for t in learned.results[0].templates] == [
        ("bombing", {"Victim": {"nobody"}}, True)
    ]


def test_fixed_sets_and_pointers_are_filled(learn):
    kidnapping = next(event for event in TERRORISM.events if event.name == "kidnapping")
    stage = Slot("Stage", values=("threatened", "accomplished"))
    events = (
        replace(kidnapping, slots=(*kidnapping.slots, stage)),
        Event("release", ("release", "free"), (Slot("Ends", event="kidnapping"),)),
    )
    model = learn(task=replace(TERRORISM, events=events)).model
    texts = [
        f"{STORY.text} They were released on Wednesday.",
        "Gunmen threatened to kidnap tourists in Kabul on Monday.",
    ]
    done, threat = pipeline.extract(model, [Document(text, text) for text in texts])
    by_event = {template.event: slots(template) for template in done.templates}
    assert by_event["kidnapping"]["Stage"] == {"accomplished"}
    assert "aid workers" in by_event["release"]["Ends"].pop()
    assert (threat.templates[0].modality, slots(threat.templates[0])["Stage"]) == (
        "threatened",
        {"threatened"},
    )


def test_the_queue_asks_every_kind_and_nothing_twice(learned_once):
    judgments = Judgments(dict(LABELS))
    queue = Queue(NEWS, TERRORISM, judgments, methods.choose([]), learned_once.folder.cache, KINDS)
    asked, chance = [], random.Random(0)
    for _ in range(120):
        asked.append(queue.next(judgments, None))
        assert asked[-1] not in judgments.answers
        judgments = replace(
            judgments, answers={**judgments.answers, asked[-1]: Answer(chance.random() < 0.5)}
        )
    assert {question.kind for question in asked} == set(KINDS)


def test_the_filter_reads_a_title_that_is_kept_apart(default):
    plain = Document("a", "More details are expected later.")
    titled = replace(plain, metadata={"title": "Gunmen kill soldiers in bomb attack on checkpoint"})
    without, with_title = pipeline.extract(default.model, [plain, titled], only="relevance")
    assert with_title.relevance > without.relevance


def seeded(**classes):
    return Task(seeds={name: tuple(map(Seed, phrases)) for name, phrases in classes.items()})


def test_a_wrong_seed_is_pointed_out(learn):
    weapons = [seed.phrase for seed in TERRORISM.seeds["Weapon"]]
    problems = learn(task=seeded(Weapon=[*weapons, "Tuesday"])).findings.seed_problems
    assert [problem.phrase for problem in problems if "mistake" in problem.message] == ["Tuesday"]


def test_a_dictionary_is_used_and_its_misses_are_summed_up(learn):
    names = [f"compound {number}x" for number in range(20_000)]
    task = Task(
        seeds={"Thing": (*map(Seed, [*names, "bomb", "grenade", "rifle"]), Seed("knife", negative=True))}
    )
    learned = learn(task=task)
    (problem,) = learned.findings.seed_problems
    assert "and 19,999 more of 20,003 seeds are not in the corpus" in problem.message
    (result,) = pipeline.extract(learned.model, [Document("x", "They found compound 777x and a knife.")])
    assert [result.document.text[span.start : span.end] for span in result.spans] == ["compound 777x"]


def test_a_seed_in_two_classes_is_tagged_by_its_sentence_and_a_verb_not_at_all(learn):
    people = ["gunmen", "soldiers", "villagers", "passengers", "tourists", "workers", "guard"]
    places = ["hotel", "market", "airport", "church", "mosque", "station", "embassy", "guard"]
    weapons = ["bomb", "grenade", "rifle", "knife", "pistol"]
    model = learn(task=seeded(Person=people, Place=places, Weapon=weapons)).model
    text = "They threatened to bomb the hotel. A guard said that he had found the bomb."
    (result,) = pipeline.extract(model, [Document("x", text)])
    labels = {(span.start, text[span.start : span.end]): span.label for span in result.spans}
    assert (labels[37, "guard"], labels[70, "bomb"]) == ("Person", "Weapon")
    assert (19, "bomb") not in labels


def test_phrases_that_are_not_nouns_are_learned_where_the_seeds_are_not(learn):
    places = [
        "near me",
        "near the airport",
        "near the mall",
        "in the city",
        "near the station",
        "in the park",
    ]
    foods = ["pizza", "sushi", "curry", "noodles", "tacos", "soup"]
    asks = ["where can i get {} {}", "is there any {} {} that is cheap", "i want some {} {} tonight"]
    texts = [ask.format(food, place) for ask in asks for food in foods for place in places]
    task = seeded(Food=foods[:4], Where=places[:4])
    learned = learn([Document(text, text) for text in texts], task)
    assert {"near the station", "in the park"} <= tagged(learned, "Where")
    assert "tacos" in tagged(learned, "Food")


def test_autoslog_takes_one_pattern_from_each_labelled_filler(learn):
    key = KeyTemplate("kidnapping", {"Victim": (("aid workers",),), "Perpetrator": (("Gunmen",),)})
    learned = learn([*NEWS, STORY], templates={STORY.id: (key,)}, names=["autoslog"])
    proposed = {(p.slot, p.pattern) for p in learned.findings.patterns if p.method == "autoslog"}
    assert proposed == {("Victim", "kidnap <object>"), ("Perpetrator", "<subject> kidnap")}


def test_triggers_are_learned_and_can_be_refused(learn):
    (bombing,) = [replace(e, triggers=("bomb", "explosion")) for e in TERRORISM.events if e.name == "bombing"]

    def triggers(**given):
        patterns = learn(task=replace(TERRORISM, events=(bombing,)), **given).findings.patterns
        return {pattern.pattern for pattern in patterns if pattern.method == "trigger"}

    assert "explode" in triggers()
    assert "explode" not in triggers(answers={PatternQuestion("explode", event="bombing"): Answer(False)})


def test_a_corrected_extent_is_the_one_that_comes_out(learn):
    start = STORY.text.index("two aid workers")
    question = TemplateQuestion(
        STORY.id, "kidnapping", (Fill("Victim", start, start + len("two aid workers")),)
    )
    (template,) = learn([*NEWS, STORY], answers={question: Answer(True)}).results[-1].templates
    assert slots(template)["Victim"] == {"two aid workers"}


def test_twenty_classes_each_keep_their_seeds(learn):
    lines = (seed.phrase for seeds in TERRORISM.seeds.values() for seed in seeds if not seed.negative)
    phrases = [phrase for phrase in lines if any(f" {phrase} " in document.text for document in NEWS)]
    classes = {f"class {number:02}": phrases[number::20] for number in range(20)}
    learned = learn(task=seeded(**classes))
    assert all(tagged(learned, name) & {phrase.lower() for phrase in some} for name, some in classes.items())


def test_a_name_keeps_its_joining_word_and_its_first_word():
    firms = ["Acme Corp", "Borden Corp", "Cantor Co", "Delmar Co", "Elkin Corp", "Farley Co"]
    others = ["Holleb and Co", "First Union Corp"]
    wares = ["a plant", "two mills", "a mine", "the lease", "a bakery", "six trucks", "a wharf", "some land"]
    texts = [f"{firm} said it bought {what}." for firm, what in zip(firms + others, wares, strict=True)]
    texts[-2] += " Holleb is based in Ohio."
    event = Event("purchase", ("buy",), (Slot("Buyer", ("Firm",)),), one_per_document=True)
    task = Task(seeds={"Firm": tuple(map(Seed, firms))}, events=(event,))
    documents = [Document(str(n), text) for n, text in enumerate(texts)]
    run = run_stages(documents, task, Judgments(), methods.choose([]), None, SILENT)
    offered = set(map(run.index.text, run.outcome.offered.assembler.offers.best))
    assert set(others) <= offered and not {"Co", "Union Corp"} & offered
