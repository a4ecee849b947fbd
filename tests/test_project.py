"""The whole job on the sample corpus, with the real learners."""

import json
import re
import shutil
from pathlib import Path

import pytest

from bootstrap import BootstrapError, Project, demo
from bootstrap.judgments import Answer, DocumentQuestion

STORY = (
    "Gunmen kidnapped the mayor of Lima on Tuesday. Rebels later detonated a car bomb outside the embassy."
)


def run_number(project):
    with project.store() as store:
        return store.run().number


def test_the_commands_go_from_dropped_files_to_a_score(command, learned_once, sample, tmp_path):
    command("init", "news", "--from", "terrorism")
    shutil.copy(sample / "news.jsonl", tmp_path / "news" / "corpora")
    shutil.copytree(learned_once.folder.cache, tmp_path / "news" / ".cache")
    (tmp_path / "news" / "seeds" / "Weapon.txt").write_text("bomb\nrifle\ngrenade\ncar bom\n")
    learning = command("-C", "news", "learn")
    assert "round 1" in learning.stderr
    for part in (
        "Added",
        "Templates",
        "Why each loop stopped",
        "Weapon.txt line 4",
        "bootstrap -C news review",
    ):
        assert part in learning.stdout
    command("-C", "news", "extract", "-o", tmp_path / "out.jsonl")
    scores = json.loads(command("score", sample / "labels.jsonl", "out.jsonl", "--json").stdout)
    assert scores["labels"]["f1"] > 0.5
    assert command("-C", "news", "report").stdout == "news/reports/index.html\n"


def test_outside_documents_are_neither_added_nor_cached(learned):
    before = learned.status(), sorted(learned.folder.cache.rglob("*"))
    story, blank = learned.extract([STORY, ""])
    assert "kidnapping" in {template.event for template in story.templates}
    assert (blank.spans, blank.templates) == ((), ())
    assert (learned.status(), sorted(learned.folder.cache.rglob("*"))) == before


def test_extract_covers_documents_and_labels_that_came_after_learning(learned):
    before = list(learned.extract())
    doubted = next(result.document for result in before if result.relevant)
    learned.add([STORY])
    learned.label(irrelevant=doubted)
    after = {result.document.id: result for result in learned.extract()}
    assert len(after) == len(before) + 1
    assert not after[doubted.id].relevant


def test_review_relearns_with_the_stored_methods_only_if_an_answer_changed(learned):
    learned.learn("basilisk")
    with learned.review(kinds=["phrase"]) as session:
        session.skip()
    assert run_number(learned) == 2
    with learned.review(kinds=["phrase"]) as session:
        refused = session.question
        session.answer(Answer(False))
    model = learned.status().model
    assert (run_number(learned), model.methods["lexicon"], model.stale) == (3, "basilisk", ())
    verdicts = [explanation.verdict for explanation in learned.explain(refused.phrase)]
    assert any(verdict.startswith(f"was refused as {refused.class_name}") for verdict in verdicts)


def test_review_works_before_the_first_learn(learned):
    with learned.store() as store:
        documents = store.documents()
    learned.folder.database.unlink()
    learned.add(documents)
    with learned.review(limit=1, kinds=["document"]) as session:
        asked = session.question.document
        session.answer(Answer(True))
    assert next(result for result in learned.extract() if result.document.id == asked).relevant


def test_three_documents_and_nothing_else_give_a_model_and_advice(empty):
    empty.add(["The cat sat.", "Prices rose in May.", STORY])
    assert empty.learn().findings.advice
    assert len(list(empty.extract())) == 3


def test_the_demo_can_run_twice_and_keeps_what_the_user_said(learned_once, tmp_path, monkeypatch, capsys):
    from bootstrap.cli.invocation import Invocation
    from bootstrap.cli.screens.showcase import show_demo

    with learned_once.store() as store:
        documents, labels = store.documents(), store.judgments().labels
    monkeypatch.setattr(demo, "news", lambda full, watcher: documents)
    monkeypatch.setattr(demo, "labels", lambda: labels)
    monkeypatch.setenv("BOOTSTRAP_CACHE", str(learned_once.folder.cache))
    first = Project.demo(tmp_path / "demo")
    corrected = next(iter(labels))
    with first.project.store() as store:
        assert {judgment.who for judgment in store.in_force()} == {"model-labelled"}
        store.record(DocumentQuestion(corrected), Answer(not labels[corrected]))
    second = Project.demo(tmp_path / "demo")
    with second.project.store() as store:
        assert store.judgments().labels == labels | {corrected: not labels[corrected]}
        assert store.documents() == documents
    assert second.report.exists() and second.table.exists()
    show_demo(second, Invocation(tmp_path))
    shown = capsys.readouterr().out
    assert "Some confident templates" in shown and "bootstrap -C demo review" in shown


def test_the_demo_leaves_another_folder_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("Mine.")
    with pytest.raises(BootstrapError, match="something else"):
        Project.demo(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_the_python_manual_runs(learned_once, sample, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    shutil.copytree(sample, tmp_path / "corpora" / "sample")
    shutil.copytree(learned_once.folder.cache, tmp_path / "attacks" / ".cache")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert (tmp_path / "incidents.csv").exists()
