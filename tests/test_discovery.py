"""Discovery, from the formulas to a task that is learned."""

import io
import json
import random
import shutil
from math import log, log2

import numpy as np
import pytest

from bootstrap import BootstrapError, Document, Project
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.cvalue import c_value, nc_value
from bootstrap.judgments import Answer, Judgments, PhraseQuestion
from bootstrap.language.columns import Column
from bootstrap.language.general import stems, zipf
from bootstrap.patterns.qdie import tf_idf
from bootstrap.patterns.subtrees import find_subtrees
from bootstrap.pipeline.discovering import Discoverer, selection
from bootstrap.task.spec import Task


def documents(*texts):
    return [Document(str(number), text) for number, text in enumerate(texts)]


def indexed(*texts):
    return Discoverer([], Task(), Judgments(), None).index(documents(*texts))


def exported(project):
    stream = io.StringIO()
    project.export("terms", stream)
    return [json.loads(line) for line in stream.getvalue().splitlines()]


@pytest.fixture
def unseeded(empty, learned_once, sample):
    shutil.copytree(learned_once.folder.cache, empty.folder.cache)
    empty.add(sample / "news.jsonl")
    return empty


def test_c_value_and_nc_value_follow_their_formulas():
    texts = ["They sold the steel rotor blade."] * 3 + ["They sold the glass rotor blade."] * 2
    candidates = Candidates(indexed(*texts, *["The rotor blade broke."] * 4))
    names = [candidates.index.name(phrase) for phrase in candidates.phrases]
    c, nc = (dict(zip(names, method(candidates), strict=True)) for method in (c_value, nc_value))
    assert {name: score for name, score in c.items() if score} == pytest.approx(
        {"steel rotor blade": log2(3) * 3, "glass rotor blade": log2(3) * 2, "rotor blade": 9 - (3 + 2) / 2}
    )
    # "steel", "glass" and "broke" each stand beside one of the three terms.
    assert nc["rotor blade"] == pytest.approx(0.8 * 6.5 + 0.2 * (3 + 2 + 4) / 3)
    assert nc["steel rotor blade"] == pytest.approx(0.8 * c["steel rotor blade"])


def test_a_passive_clause_gives_the_subtrees_of_its_active_one_and_qdie_ranks_them():
    index = indexed(
        "Rebels kidnapped the mayor of the town.", "The mayor was kidnapped by rebels.", "Prices rose."
    )
    subtrees = find_subtrees(index.contexts, Column.of([""] * index.tokens.size))
    scores = dict(zip(subtrees.pattern.names, tf_idf(subtrees, np.array([True, True, False])), strict=True))
    assert scores["rebel kidnap mayor"] == pytest.approx(2 * log(3 / 2))
    assert scores["rebel kidnap mayor of town"] == scores["price rise"] == 0


def test_variants_and_abbreviations_are_one_term(empty):
    empty.add(
        [
            "The wind turbine generator (WTG) feeds the grid. Each WTG has a gearbox and a nacelle.",
            "Wind turbine generators need a stiff tower, and the gearboxes sit in the nacelle of the WTG.",
        ]
    )
    groups = {line["term"].lower(): line["group"] for line in exported(empty)}
    assert groups["wtg"] == groups["wind turbine generator"] == groups["wind turbine generators"]
    assert groups["nacelle"] != groups["wtg"] and "need" not in groups


def test_a_query_leads_to_an_event_that_is_learned_as_it_was_picked(unseeded):
    found = unseeded.discover("kidnappings zebra")
    assert "kidnap" in found.events[0].triggers and 0 < found.relevant < found.read / 2
    assert any("zebra" in note for note in found.notes)
    with unseeded.store() as store:
        assert store.discovered() == found
        texts = {document.id: " ".join(document.text.split()) for document in store.documents()}
    for example in (one for event in found.events for one in event.examples):
        assert f"{example.before}{example.verb}{example.after}".strip("…") in texts[example.document]

    unseeded.pick(events="1=abduction")
    learning = unseeded.learn("qdie")
    assert learning.status.model.templates["abduction"] >= 3
    assert any("kidnap" in one.pattern for one in learning.findings.patterns if one.method == "qdie")
    [result] = unseeded.extract(["Gunmen kidnapped the mayor of Lima on Monday."])
    assert [template.event for template in result.templates] == ["abduction"]
    assert 'id="discovery"' in unseeded.report().read_text(encoding="utf-8")


def test_the_order_of_documents_and_their_copies_change_nothing(unseeded):
    with unseeded.store() as store:
        stored = store.documents()
    mixed = random.Random(0).sample([*stored, Document("~copy", stored[0].text)], len(stored) + 1)
    first, second = (
        Discoverer(some, Task(), Judgments(), unseeded.folder.cache).discover("auto")
        for some in (stored, mixed)
    )
    assert first.classes and first.events
    assert (first.terms, first.classes, first.events) == (second.terms, second.classes, second.events)


def test_labels_rank_the_classes_and_seeds_bring_suggestions(learned):
    found = learned.discover()
    assert found.classes[0].lift > 1.5 > 1 > found.classes[-1].lift
    suggested = next(one for one in found.suggestions if one.kind == "seeds")
    seeds = {seed.phrase.lower() for seed in learned.task.seeds[suggested.subject]}
    assert not seeds & {phrase.lower() for phrase in suggested.items}
    rivals = {name for one in found.suggestions if one.kind == "rivals" for name in one.items}
    assert rivals and rivals <= {one.name for one in found.classes}

    with learned.store() as store:
        store.record(PhraseQuestion(suggested.items[0], suggested.subject), Answer(False))
    (learned.folder.root / "bootstrap.toml").write_text('[events.kidnapping]\ntriggers = ["kidnap", "kill"]')
    again = {(one.kind, one.subject): one.items for one in learned.discover().suggestions}
    assert suggested.items[0] not in again.get(("seeds", suggested.subject), ())
    assert again["triggers", "kidnapping"]


def test_exported_terms_follow_the_later_of_discover_and_learn(learned):
    def has_one_word_terms():
        lines = exported(learned)
        assert [line["score"] for line in lines] == sorted((line["score"] for line in lines), reverse=True)
        return sum(line["term"].isalpha() for line in lines) > len(lines) / 10

    assert has_one_word_terms()
    learned.discover(method="c-value")
    assert not has_one_word_terms()
    learned.learn()
    assert has_one_word_terms()
    learned.learn("nc-value")
    assert not has_one_word_terms()


def test_removed_text_leaves_what_was_discovered(unseeded):
    unseeded.add(Document("secret", "Gunmen kidnapped Zyxwald Qoph in Lima. Rebels killed Zyxwald Qoph."))
    unseeded.discover()
    assert "Zyxwald" in unseeded.report().read_text(encoding="utf-8")
    unseeded.remove("secret")
    files = [path for path in unseeded.folder.root.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"zyxwald" in path.read_bytes().lower()] == []


@pytest.mark.parametrize(
    "texts",
    [[" "], ["?!"], ["Hello"], ["7 " * 1200], ["quickly and slowly, " * 400], ["apple, pear, " * 600, ""]],
    ids=range(6),
)
def test_text_with_nothing_in_it_gets_a_note(texts):
    found = Discoverer(documents(*texts), Task(), Judgments(), None).discover("nc-value")
    assert found.notes and not found.events


def test_the_command_says_when_a_corpus_is_too_small(empty, command):
    empty.add(Document("a", " "))
    assert "too small" in command("-C", "empty", "discover").stderr


def test_bad_requests_say_what_to_do(empty):
    with pytest.raises(BootstrapError, match="bootstrap add"):
        empty.discover()
    empty.add(["Prices rose."])
    with pytest.raises(BootstrapError, match="Choose from: auto, c-value, nc-value"):
        empty.discover(method="basilisk")
    for query in ("zebra", "", "?"):
        with pytest.raises(BootstrapError, match="No document has a word of the query"):
            empty.discover(query)


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_is_bounded_and_holds_what_the_query_asks_for(monkeypatch, seed):
    monkeypatch.setattr(selection, "SAMPLE", 5000)
    chance = random.Random(seed)
    texts = [
        " ".join(f"w{chance.randrange(9999)}" for _ in range(chance.choice([9, 60, 2000]))) for _ in range(50)
    ]
    chosen = selection.select(documents(*texts, "Floods came."), Judgments(), "flooding", "en")
    assert 4000 < sum(len(one.text) for one in chosen.documents) <= 5000
    assert [one.text for one, yes in zip(chosen.documents, chosen.relevant, strict=True) if yes] == [
        "Floods came."
    ]


def test_other_languages_have_stems_and_frequencies_or_do_without():
    assert len(set(stems(["secuestro", "secuestraron"], "es"))) == 1
    assert np.all(np.diff(zipf(["de", "secuestro", "zzxqy"], "es")) < 0)
    assert (stems(["abc"], "xx"), zipf(["abc"], "xx")) == (["abc"], None)


def test_a_new_project_is_pointed_to_discovery(unseeded):
    assert "discover" in [step.command for step in Project(unseeded.folder.root).status().next]
