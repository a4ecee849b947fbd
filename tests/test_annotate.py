"""The workbench's server, and what its edits come to in the store and in the results."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

import psutil
import pytest

from bootstrap import BootstrapError, Document, Project
from bootstrap.cli.review.cards import Cards, View
from bootstrap.corpus.duplicates import originals
from bootstrap.judgments import Answer, Judgments, KeyTemplate, PhraseQuestion, SpanQuestion
from bootstrap.overruling import overrule
from bootstrap.overruling.spans import implied_phrases
from bootstrap.results import Result, Span
from bootstrap.store import Judgment, Layer
from bootstrap.task.spec import Seed, Task
from bootstrap.workbench.ranking import ranked
from bootstrap.workbench.relearning import Relearner
from bootstrap.workbench.repeats import repeats
from bootstrap.workbench.server import ASSETS, serve
from tests import handmade
from tests.bench import Refused, Tab, fetch, serving

LAYERS = ["spans", "templates", "clusters"]


@pytest.fixture
def tab(small, monkeypatch):
    """On "Rebels kidnapped Ana Ruiz yesterday. She is well.", with the guesses of handmade.py."""
    monkeypatch.setattr(Relearner, "ask", lambda *_: None)
    with serving(small) as address:
        yield Tab(address, "007")


def said(project):
    with project.store() as store:
        return store.judgments()


def result(project):
    return overrule(handmade.RESULTS[0], said(project))


def until(holds):
    deadline = time.monotonic() + 180
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_server_answers_only_its_own_page():
    with serve(ASSETS / "annotate.html", []) as server:
        ask, url = partial(fetch, server.address), urlsplit(server.address)
        [listening] = (c.laddr for c in psutil.Process().net_connections() if c.laddr.port == url.port)
        assert listening.ip == "127.0.0.1"
        status, headers, _ = ask(Origin=f"http://{url.netloc}")
        assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert ask("assets/dom.js", Host=f"localhost:{url.port}")[0] == 200
        assert ask("assets/../server.py")[0] == 404
        assert ask("quit")[0] == 405
        refusals = [
            *(ask(path) for path in ("/", "/assets/dom.js", url.path[:-2] + "/", "/%C3%A9/")),
            *(ask(Host=host) for host in ("example.test", f"example.test:{url.port}", "127.0.0.1:1")),
            *(
                ask("quit", "{}", Origin=origin)
                for origin in ("null", "http://example.test", "http://127.0.0.1:1")
            ),
        ]
        assert all(status == 403 and url.path not in text for status, _, text in refusals)
        assert ask("quit", "", **{"Content-Length": "2000000"})[0] == 413
        assert ask("quit", "[")[0] == 422
        with pytest.raises(BootstrapError, match=f"port {url.port}"), serve(ASSETS, [], url.port):
            pass
        assert ask("quit", "{}")[0] == 200
        server.wait()


def test_one_edit_vouches_for_nothing_else_and_done_for_all(tab, small):
    tab.mark("Rebels", "Attacker")
    assert tab.spans() == [("Rebels", "Attacker", True), ("Ana Ruiz", "Victim", False)]
    assert said(small) == Judgments({SpanQuestion("007", 0, 6, "Attacker"): Answer(True)})
    assert result(small).spans == (Span(0, 6, "Attacker"), Span(17, 25, "Victim", 0.9))

    tab.edit("finish", layers=["spans", "templates"])
    assert said(small).spans == {"007": (Span(0, 6, "Attacker"), Span(17, 25, "Victim"))}
    assert said(small).clusters == {}
    [template] = result(small).templates
    assert template.confirmed and template.sentence == (0, 36)
    assert [filler.value for filler in template.fillers] == ["Ana Ruiz", "2017-02-06"]

    tab.edit("delete", span=tab.span("Rebels", "Attacker"))
    assert said(small).spans == {"007": (Span(17, 25, "Victim"),)}
    tab.edit("reopen", layers=LAYERS)
    assert (said(small).spans, said(small).templates) == ({}, {})
    assert tab.spans() == [("Ana Ruiz", "Victim", True)]


def test_a_mark_displaces_the_guesses_that_it_corrects(tab):
    for words, label, left in [
        ("Ana Ruiz", "Witness", [("Ana Ruiz", "Witness", True)]),
        ("Ruiz", "Victim", [("Ruiz", "Victim", True)]),
        ("Ruiz", "Surname", [("Ana Ruiz", "Victim", False), ("Ruiz", "Surname", True)]),
    ]:
        tab.mark(words, label)
        assert tab.spans() == left
        tab.undo()


def test_done_takes_the_guesses_that_were_shown_and_not_a_newer_run(tab, small):
    newer = [replace(handmade.RESULTS[0], spans=(Span(0, 6, "Victim", 0.7),)), handmade.RESULTS[1]]
    with small.store() as store:
        store.save_run(b"", handmade.FINDINGS, newer, small.task, Judgments())
    assert Tab(tab.address, "007").spans() == [("Rebels", "Victim", False)]
    tab.edit("finish", layers=["spans"])
    assert said(small).spans == {"007": (Span(17, 25, "Victim"),)}


@pytest.mark.parametrize("finished", [[], LAYERS])
def test_links_and_templates_before_and_after_done(tab, small, finished):
    tab.edit("finish", layers=finished)
    tab.edit("link", first=tab.at("She"), second=tab.at("Rebels"))
    tab.edit("link", first=tab.at("She"), second=tab.at("well"))
    assert tab.clusters() == [["Rebels", "Ana Ruiz", "She", "well"]]
    tab.edit("unlink", mention=tab.at("She"))
    assert tab.clusters() == [["Rebels", "Ana Ruiz", "well"]]
    assert all(tab.at("She") not in cluster for cluster in result(small).clusters)

    [card] = tab.sheet["templates"]
    tab.edit(
        "template", before=card, after={**card, "fills": [card["fills"][0], tab.fill("Victim", "Rebels")]}
    )
    tab.edit("template", after={"event": "kidnapping"})
    assert tab.templates() == [["Ana Ruiz", "Rebels"], []]
    with pytest.raises(Refused, match="changed elsewhere"):
        tab.edit("template", before=card)
    for card in tab.sheet["templates"]:
        tab.edit("template", before=card)
    assert tab.templates() == []


def test_an_imported_filler_keeps_its_other_names(tab, small):
    key = KeyTemplate("kidnapping", {"Victim": (("Ana Ruiz", "Ruiz"),), "Odd": (("not in the text",),)})
    with small.store() as store:
        store.merge([Judgment(Layer("templates", "007"), (key,))])
    [card] = Tab(tab.address, "007").sheet["templates"]
    tab.edit(
        "template", before=card, after={**card, "fills": [*card["fills"], tab.fill("Date", "yesterday")]}
    )
    assert said(small).templates["007"][0].slots == {**key.slots, "Date": (("yesterday",),)}


def test_any_edits_can_be_undone_and_survive_an_export(tab, small, tmp_path):
    chance, words = random.Random(0), ["Rebels", "Ana", "Ruiz", "Ana Ruiz", "yesterday", "She"]
    tab.post("class", name="Witness")
    before = []
    for _ in range(60):
        span = tab.span(chance.choice(words), chance.choice(["Victim", "Witness"]))
        one, other = map(tab.at, chance.sample(words, 2))
        filled = {"event": "kidnapping", "fills": [tab.fill("Victim", w) for w in chance.sample(words, 2)]}
        kind, fields = chance.choice(
            [
                *((kind, {"span": span, "everywhere": chance.random() < 0.5}) for kind in ("mark", "delete")),
                *((kind, {"layers": chance.sample(LAYERS, 2)}) for kind in ("finish", "reopen")),
                ("link", {"first": one, "second": other}),
                ("unlink", {"mention": one}),
                ("template", {"before": chance.choice([None, *tab.sheet["templates"]]), "after": filled}),
            ]
        )
        earlier, shown = said(small), (tab.spans(), tab.clusters(), sorted(tab.templates()))
        tab.edit(kind, **fields)
        before += [earlier] * (len(tab.steps) - len(before))
        if kind in ("finish", "reopen"):
            assert [span[:2] for span in tab.spans()] == [span[:2] for span in shown[0]]
            assert (tab.clusters(), sorted(tab.templates())) == shown[1:]

    small.export("judgments", tmp_path / "said.jsonl")
    other = handmade.project(tmp_path / "other")
    other.label(tmp_path / "said.jsonl")
    assert said(other) == said(small) and said(small).single_spans
    while before:
        tab.undo()
        assert said(small) == before.pop()


def test_two_tabs_lose_nothing(tab, small):
    other = Tab(tab.address, "007")
    tab.edit("finish", layers=["spans"])
    words = ["Rebels", "kidnapped", "yesterday", "She", "well"]
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda word: other.mark(word, "Word"), words))
    with pytest.raises(Refused, match="changed elsewhere"):
        tab.undo()
    assert len(said(small).spans["007"]) == 6


def test_a_wrong_edit_is_explained_and_stores_nothing(tab, small):
    for kind, fields, message in [
        ("mark", {"span": {"start": 40, "end": 99, "label": "Victim"}}, "has 49 characters"),
        ("mark", {"span": tab.span(" ", "Victim")}, "no text from 6 to 7"),
        ("mark", {"span": tab.span("She", "Nobody")}, "no class 'Nobody'"),
        ("link", {"first": [0, 6], "second": [0, 6]}, "itself"),
        ("template", {"after": {"event": "party"}}, "no event 'party'"),
        (
            "template",
            {"after": {"event": "kidnapping", "fills": [tab.fill("Cost", "She")]}},
            "no slot 'Cost'",
        ),
        ("finish", {"layers": ["all"]}, "edit.finish.layers"),
    ]:
        with pytest.raises(Refused, match=message):
            tab.edit(kind, **fields)
    for name in (" ", "@person", "a\x1bb", "x" * 61):
        with pytest.raises(Refused, match="cannot name a class"):
            tab.post("class", name=name)
    assert tab.post("class", name=" victim ")["classes"] == ["Victim"]
    assert said(small) == Judgments()


def test_single_spans_are_listed_counted_and_removed(tab, small, tmp_path):
    tab.mark("Rebels", "Attacker")
    [past] = small.answers(["span"])
    assert (past.who, small.status().answers["span"]) == ("ana", 1)
    with small.review(change=[past.number]) as session:
        cards = Cards(small.task, session.document)
        assert cards.gist(session.question).plain == "“Rebels” as Attacker, in 007"
        assert "Attacker" in cards.card(session.question, View("1")).question.plain
        with small.store() as store:  # so that the review has nothing to learn
            store.save_run(b"", handmade.FINDINGS, handmade.RESULTS, small.task, store.judgments())

    line = {"kind": "span", "document": "007", "start": 0, "end": 99, "class": "A", "answer": "y"}
    (tmp_path / "far.jsonl").write_text(json.dumps(line))
    with pytest.raises(BootstrapError, match="past the end"):
        small.label(tmp_path / "far.jsonl")

    small.remove("007")
    with pytest.raises(Refused, match="no document"):
        tab.mark("She", "Attacker")
    assert said(small) == Judgments()


def test_a_marked_copy_is_the_one_kept_and_the_others_inherit():
    copies = [Document(id, handmade.FIRST.text) for id in "abc"]
    kept, inherited = originals(copies, Judgments({SpanQuestion("b", 0, 6, "Attacker"): Answer(True)}))
    assert kept == [copies[1]]
    assert overrule(Result(copies[2], True, 1.0), inherited).spans == (Span(0, 6, "Attacker"),)


def test_what_single_spans_say_of_phrases():
    text = Document("a", "Ana Ruiz Ana Ruiz Lima Lima Peru Oslo Rome Rome")
    verdicts = {(0, 8): True, (9, 17): True, (4, 8): False, (13, 17): False}
    verdicts |= {(18, 22): False, (23, 27): False, (28, 32): False, (33, 37): True}
    verdicts |= {(38, 42): False, (43, 47): False}
    task = Task(seeds={"Name": (Seed("rome"),)})
    answers = {SpanQuestion("a", *extent, "Name"): Answer(yes) for extent, yes in verdicts.items()}
    implied = implied_phrases(
        Judgments(answers | {PhraseQuestion("oslo", "Name"): Answer(False)}), [text], task
    )
    assert {question.phrase: answer.yes for question, answer in implied} == {"Ana Ruiz": True, "Lima": False}


@pytest.mark.parametrize(
    ("text", "length", "found"),
    [
        ("car bomb, Car\r\nbomb, car bombs", 8, ["car bomb", "Car\r\nbomb"]),
        ("US told us, USA and US.", 2, ["US", "US"]),
        ("José, Jose\u0301, Jose", 4, ["José", "Jose\u0301"]),
        ("Jose, Jose\u0301", 4, ["Jose"]),
        ("北京很大我爱北京", 2, ["北京", "北京"]),
        ("भारत भारतीय भारत", 4, ["भारत", "भारत"]),
        ("C++ (C++)", 3, ["C++", "C++"]),
    ],
)
def test_equal_strings(text, length, found):
    assert [text[start:end] for start, end in repeats(text, 0, length)] == found


def test_doubt_in_unsettled_phrases_comes_first():
    documents = [Document(id, "text") for id in ("sure", "settled", "doubtful", "done")]
    guesses = [("sure", "a", 0.99), ("settled", "b", 0.5), ("doubtful", "c", 0.6), ("done", "B", 1.0)]
    order = ranked(documents, Judgments(spans={"done": ()}), guesses)
    assert [document.id for document in order[:2]] == ["doubtful", "sure"]


def test_a_failure_to_learn_is_reported_and_a_run_is_abandoned_at_the_end(tmp_path):
    def learn():
        if not (tmp_path / "mended").exists():
            raise BootstrapError("There is no parser.")
        (tmp_path / "pid").write_text(str(psutil.Process().pid))
        time.sleep(600)

    with closing(Relearner(learn)) as relearner:
        relearner.ask()
        until(lambda: relearner.failure == "There is no parser.")
        (tmp_path / "mended").touch()
        relearner.ask()
        until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        assert relearner.busy
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def test_edits_reach_the_results_when_the_sitting_ends(learned, monkeypatch):
    monkeypatch.setattr(Relearner, "ask", lambda *_: None)
    with learned.annotate() as workbench:
        calm, raid = Tab(workbench.address, "n02"), Tab(workbench.address, "n60")
        calm.mark("forgetful detective", "Role")
        calm.edit("template", after={"event": "kidnapping", "fills": [calm.fill("Victim", "Edith Vale")]})
        calm.edit("link", first=calm.at("Lismark"), second=calm.at("forty countries"))
        gone = raid.sheet["spans"][0][:3]
        raid.edit("delete", span=dict(zip(("start", "end", "label"), gone, strict=True)))
        card = raid.sheet["templates"][0]
        raid.edit(
            "template",
            before=card,
            after={**card, "fills": [*card["fills"][1:], raid.fill("Victim", "her sons")]},
        )
    assert learned.status().model.stale == ()
    results = {one.document.id: one for one in learned.extract()}
    assert Span(*calm.at("forgetful detective"), "Role") in results["n02"].spans
    assert [[f.name for f in t.fillers] for t in results["n02"].templates if t.confirmed] == [["Edith Vale"]]
    assert any({calm.at("Lismark"), calm.at("forty countries")} <= set(c) for c in results["n02"].clusters)
    assert gone not in [[span.start, span.end, span.label] for span in results["n60"].spans]
    fillers = [
        (f.slot, f.start, f.end)
        for t in results["n60"].templates
        if t.event == card["event"]
        for f in t.fillers
    ]
    assert ("Victim", *raid.at("her sons")) in fillers
    assert tuple(card["fills"][0][key] for key in ("slot", "start", "end")) not in fillers


def test_the_command_learns_in_the_background_from_no_seeds_and_ends_cleanly(learned_once, sample, tmp_path):
    project = Project.init(tmp_path / "new")
    project.add(sample / "news.jsonl")
    shutil.copytree(learned_once.folder.cache, project.folder.cache)
    arguments = [sys.executable, "-m", "bootstrap", "-C", project.folder.root, "annotate"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as command:
        try:
            tab = Tab(command.stdout.readline().strip(), "n03")
            tab.mark("Port Halven", "Town")
            Tab(tab.address, "n02").edit("finish", layers=["clusters"])
            until(lambda: tab.post("overview")["run"])
            children = psutil.Process(command.pid).children(recursive=True)
        finally:
            command.send_signal(signal.SIGTERM)
        assert "Saved 2 changes" in command.stderr.read()
    assert command.returncode == 0
    assert children and not [
        child for child in psutil.wait_procs(children, 2)[1] if child.status() != "zombie"
    ]
    towns = {r.document.id for r in project.extract() for span in r.spans if span.label == "Town"}
    assert len(towns) > 1 and not said(project).spans
