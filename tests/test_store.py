import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from bootstrap.document import Document, Passage
from bootstrap.errors import BootstrapError
from bootstrap.findings import Entry
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    Judgments,
    KeyTemplate,
    PatternQuestion,
    PhraseQuestion,
    TemplateQuestion,
)
from bootstrap.results import Result
from bootstrap.store import Difference, Item, Judgment, Layer, Store, database
from bootstrap.task.spec import Seed, Task
from tests.handmade import FINDINGS, FIRST, RESULTS, SECOND

YES, NO = Answer(True), Answer(False)
TASK = Task(seeds={"Victim": (Seed("mayor", 1),)})


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "bootstrap.db", patience=0.05) as store:
        store.add([FIRST, SECOND])
        yield store


def save(store, model=b"model", findings=FINDINGS, results=RESULTS):
    store.save_run(model, findings, results, TASK, store.judgments())


def test_documents_come_back_in_order_and_unchanged(store):
    odd = Document('"; DROP', "a\x00b\r\n\U0001f600 İ", {"date": "2017-02-07", "tags": ["x"]})
    store.add([odd])
    assert store.documents() == [FIRST, SECOND, odd]
    assert store.document(odd.id) == odd


def test_half_a_surrogate_pair_moves_no_offset(store):
    store.add([Document("half", "a\ud83db")])
    assert store.document("half").text == "a\ufffdb"
    assert not store.add([Document("half", "a\ud83db")])[0].new


def test_a_second_text_for_an_id_overwrites_nothing(store):
    store.record(DocumentQuestion("007"), YES)
    [placed] = store.add([Document("007", "Another text.")])
    assert placed.new and placed.id != "007"
    assert store.add([Document("007", "Another text.")]) == [replace(placed, new=False)]
    assert [d.text for d in store.documents()] == [FIRST.text, "", "Another text."]
    assert store.judgments().labels == {"007": True}


def test_every_kind_of_judgment_survives_reopening(store):
    answers = {
        DocumentQuestion("007"): YES,
        PhraseQuestion("café", "Target", (Passage("007", 0, 6),)): NO,
        PatternQuestion("kidnapped <object>", event="kidnapping", slot="Victim"): YES,
        TemplateQuestion("007", "kidnapping", (Fill("Victim", 17, 25), Fill("Stage", value="done"))): Answer(
            True, frozenset({1})
        ),
        CoreferenceQuestion("007", ((17, 25), (27, 30))): YES,
    }
    key = (KeyTemplate("kidnapping", {"Victim": (("Ana Ruiz", "Ruiz"),)}),)
    for question, answer in answers.items():
        store.record(question, answer)
    store.record(DocumentQuestion("b"), None)
    store.merge([Judgment(Layer("spans", "b"), ()), Judgment(Layer("templates", "007"), key)])
    with Store(store.path) as other:
        assert other.judgments() == Judgments(
            answers, frozenset({DocumentQuestion("b")}), {"b": ()}, {"007": key}
        )


def test_undo_restores_what_was_in_force_and_a_skip_displaces_nothing(store):
    question = DocumentQuestion("007")
    for answer in (YES, NO, None):
        store.record(question, answer)
    seen = []
    for _ in range(4):
        seen.append(store.judgments().answers.get(question))
        store.retract(question)
    assert seen == [NO, NO, YES, None]
    assert store.judgments() == Judgments()


def test_merging_what_is_in_force_adds_nothing(store):
    incoming = [Judgment(DocumentQuestion("b"), YES), Judgment(DocumentQuestion("b"), NO)]
    assert store.merge(incoming) == incoming[1:]
    assert store.merge(incoming) == []


@pytest.mark.parametrize("statement", ["DELETE FROM judgments", "UPDATE judgments SET who = ''"])
def test_the_judgments_table_is_append_only(store, statement):
    store.record(DocumentQuestion("b"), NO)
    with (
        closing(sqlite3.connect(store.path)) as db,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        db.execute(statement)


def test_a_run_is_read_back_whole(store):
    save(store)
    assert (store.model(), store.findings(), store.results()) == (b"model", FINDINGS, RESULTS)
    assert store.task() == TASK
    assert store.result("007") == RESULTS[0]
    assert store.changes() is None
    assert store.notable_results() == [replace(RESULTS[0], spans=(), clusters=())]


def test_reading_before_a_run_says_to_learn(store):
    assert store.run() is None
    with pytest.raises(BootstrapError, match="bootstrap learn"):
        store.findings()


def test_changes_name_what_was_gained_and_lost(store):
    save(store)
    findings = replace(FINDINGS, lexicon=(Entry("Victim", "judge", 0.9, "learned", 1, 1),))
    save(store, findings=findings, results=[Result(FIRST, False, 0.1), RESULTS[1]])
    changes = store.changes()
    assert changes.phrases == Difference(
        (Item("judge", "Victim"),), (Item("mayor", "Victim"), Item("Ana Ruiz", "Victim"))
    )
    assert changes.patterns == Difference()
    assert changes.relevant == Difference(lost=(Item("007", "", "007"),))
    assert changes.templates == Difference(
        lost=(Item("Date: yesterday; Victim: Ana Ruiz", "kidnapping", "007"),)
    )


def test_staleness_follows_only_what_the_model_depends_on(store):
    save(store)
    store.record(DocumentQuestion("b"), None)
    store.record(DocumentQuestion("007"), YES)
    store.retract(DocumentQuestion("007"))
    assert store.stale(Task(seeds={"Victim": (Seed("mayor", 5),)})) == ()
    store.record(DocumentQuestion("007"), YES)
    store.add([Document("c", "More.")])
    assert store.stale(Task()) == ("documents", "judgments", "task")


def test_a_full_disk_leaves_the_previous_run(store):
    save(store)
    pages = store._db.execute("PRAGMA page_count").fetchone()[0]
    store._db.execute(f"PRAGMA max_page_count = {pages + 20}")
    with pytest.raises(BootstrapError, match="disk is full"):
        save(store, b"other", replace(FINDINGS, advice=("long " * 100_000,)))
    assert (store.model(), store.findings(), store.results()) == (b"model", FINDINGS, RESULTS)


def test_readers_go_on_during_a_write_and_a_second_writer_is_told(store):
    save(store)
    with store.transaction(write=True), Store(store.path, patience=0.05) as other:
        save(store, b"newer")
        assert other.model() == b"model"
        with pytest.raises(BootstrapError, match="another command is writing"):
            other.record(DocumentQuestion("b"), NO)
    assert store.model() == b"newer"


def test_a_newer_format_is_refused(store):
    with closing(sqlite3.connect(store.path)) as db:
        db.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    with pytest.raises(BootstrapError, match="Upgrade bootstrap-ie"):
        Store(store.path)


def test_an_older_format_is_migrated_with_its_data(store, monkeypatch):
    def add_notes(db):
        db.table("notes").create({"note": str})

    monkeypatch.setattr(database, "STEPS", (*database.STEPS, add_notes))
    monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)
    with Store(store.path) as migrated, closing(sqlite3.connect(store.path)) as db:
        assert migrated.documents() == [FIRST, SECOND]
        assert db.execute("SELECT * FROM notes").fetchall() == []
        assert db.execute("PRAGMA user_version").fetchone() == (database.FORMAT,)


def test_other_files_are_refused_and_left_alone(tmp_path):
    foreign, junk = tmp_path / "foreign.db", tmp_path / "junk.db"
    with closing(sqlite3.connect(foreign)) as db:
        db.execute("CREATE TABLE documents (x)")
    junk.write_text("not a database " * 100)
    for path, message in ((foreign, "another program"), (junk, "damaged")):
        before = path.read_bytes()
        with pytest.raises(BootstrapError, match=message):
            Store(path)
        assert path.read_bytes() == before


def test_importing_the_store_loads_no_heavy_library():
    code = "import sys, bootstrap.store; print({'numpy', 'spacy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
