import json

import pytest

from bootstrap import BootstrapError, Document, Project
from bootstrap.corpus.readers import Fields
from bootstrap.judgments import (
    Answer,
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    Judgments,
    PatternQuestion,
    PhraseQuestion,
    TemplateQuestion,
)
from tests.handmade import FIRST, SECOND


def write(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
    return path


def stored(project):
    with project.store() as store:
        return store.documents(), store.judgments()


def test_adding_a_file_twice_changes_nothing(empty, sample):
    first, second = empty.add(sample / "news.jsonl"), empty.add(str(sample / "news.jsonl"))
    assert (first.known, second.new, second.known, second.total) == (0, 0, first.new, first.new)


def test_two_folders_may_hold_the_same_name(empty, tmp_path):
    files = [write(tmp_path / year / "news" / "1.txt", f"News of {year}.") for year in ("2016", "2017")]
    assert len(empty.add(*files).renamed) == 1
    empty.label(relevant=files[1])
    documents, judgments = stored(empty)
    assert [(d.text, judgments.labels.get(d.id)) for d in documents] == [
        ("News of 2016.\n", None),
        ("News of 2017.\n", True),
    ]


def test_python_adds_texts_and_documents(empty, tmp_path):
    empty.add(["One text.", "Long. " * 2000], Document("c", "A third."))
    assert empty.add(["One text."]).known == 1
    assert [document.text[:5] for document in stored(empty)[0]] == ["One t", "Long.", "A thi"]
    with pytest.raises(BootstrapError, match="Pass it as a Path"):
        empty.add([str(write(tmp_path / "a.txt", "Text."))])
    with pytest.raises(BootstrapError, match="found nan"):
        empty.add(["A text.", float("nan")])


def test_a_field_called_label_is_only_metadata(empty, tmp_path):
    empty.add(write(tmp_path / "a.jsonl", {"id": "a", "text": "Text.", "label": "relevant"}))
    assert stored(empty) == ([Document("a", "Text.", {"label": "relevant"})], Judgments())


def test_a_dropped_file_is_read_once_with_the_fields_that_were_given(empty, tmp_path):
    dropped = write(empty.folder.corpora / "a.csv", "text,other", "First column,Second column")
    assert empty.add(fields=Fields(text="other")).new == 1
    assert empty.add(write(tmp_path / "b.txt", "More.")).total == 2
    write(dropped, "text", "A changed file")
    assert empty.add().new == 1
    assert [d.text for d in stored(empty)[0]] == ["Second column", "More.\n", "A changed file"]


def test_the_project_is_not_its_own_corpus(small):
    with pytest.raises(BootstrapError, match="the project itself"):
        small.add(small.folder.root)


def test_labels_bring_new_documents_and_complete_layers(small, tmp_path):
    file = write(
        tmp_path / "labels.jsonl",
        {"id": "c", "label": "no"},
        {"id": "c", "text": "New.", "spans": []},
        {"id": "007", "text": FIRST.text, "label": "Relevant"},
    )
    imported = small.label(file)
    judgments = stored(small)[1]
    assert (imported.recorded, imported.documents) == (3, 1)
    assert (judgments.labels, judgments.spans) == ({"c": False, "007": True}, {"c": ()})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"id": "nowhere", "label": "yes"}, "no document has the id 'nowhere'"),
        ({"id": "007", "label": "maybe"}, "'maybe'"),
        ({"id": "007", "text": "Other.", "label": "yes"}, "different text"),
        ({"id": "007", "spans": [{"start": 0, "end": 99, "label": "Victim"}]}, "99 is past the end"),
        ({"id": "007", "clusters": [[[0, 6], [90, 99]]]}, "99 is past the end"),
        ({"kind": "document", "document": "nowhere", "answer": "y"}, "no document has"),
        (
            {
                "kind": "template",
                "document": "b",
                "event": "e",
                "fills": [{"slot": "s", "start": 0, "end": 9}],
                "answer": "y",
            },
            "past the end",
        ),
        ('{"id": "007", ', "JSON"),
    ],
)
def test_one_wrong_line_is_named_and_nothing_is_stored(small, tmp_path, line, message):
    file = write(tmp_path / "labels.jsonl", {"id": "c", "text": "New.", "label": "yes"}, line)
    with pytest.raises(BootstrapError, match=f"labels.jsonl line 2.*{message}"):
        small.label(file)
    assert stored(small) == ([FIRST, SECOND], Judgments())


def test_whole_folders_are_labelled_but_not_both_ways(empty, tmp_path):
    hit, miss = write(tmp_path / "hits" / "1.txt", "A bomb."), write(tmp_path / "rest" / "1.txt", "A cake.")
    with pytest.raises(BootstrapError, match="both relevant and irrelevant"):
        empty.label(relevant=hit.parent, irrelevant=[hit, miss])
    assert empty.label(relevant=hit.parent, irrelevant=miss.parent).documents == 2
    assert stored(empty)[1].labels == {"hits/1.txt": True, "rest/1.txt": False}


def test_exported_judgments_change_nothing_here_and_restore_everything_elsewhere(small, tmp_path):
    layers = {
        "id": "007",
        "spans": [{"start": 17, "end": 25, "label": "Victim", "confidence": 0.5}],
        "templates": [{"type": "kidnapping", "slots": {"Victim": [["Ana Ruiz", "Ruiz"]], "Date": []}}],
        "clusters": [[[17, 25], [37, 40]]],
    }
    small.label(write(tmp_path / "layers.jsonl", layers, {"id": "b", "spans": []}))
    fills = (Fill("Victim", 17, 25), Fill("Stage", value="done"))
    with small.store() as store:
        store.record(DocumentQuestion("b"), Answer(False), who="Ana")
        store.record(PhraseQuestion("café", "Victim"), Answer(False))
        store.record(PatternQuestion("<subject> fled", event="kidnapping"), Answer(True))
        store.record(TemplateQuestion("007", "kidnapping", fills), Answer(True, frozenset({1})))
        store.record(CoreferenceQuestion("007", ((17, 25), (37, 40))), Answer(True))
    exported, again = tmp_path / "judgments.jsonl", tmp_path / "again.jsonl"
    assert small.export("judgments", exported).count == 9
    assert small.label(exported).recorded == 0

    other = Project.init(tmp_path / "other")
    other.add(FIRST, SECOND)
    other.label(exported)
    other.export("judgments", again)
    assert stored(other) == stored(small)
    assert again.read_text() == exported.read_text()


def test_links_that_lead_out_of_corpora_are_read_only_when_named(empty, tmp_path):
    private, corpora = tmp_path / "private", empty.folder.corpora
    private.mkdir()
    (private / "diary.txt").write_text("A secret.")
    (corpora / "inner").mkdir()
    (corpora / "inner" / "own.txt").write_text("A story.")
    (corpora / "again.txt").symlink_to("inner/own.txt")
    (corpora / "folder").symlink_to(private)
    (corpora / "inner" / "file.txt").symlink_to(private / "diary.txt")
    added = empty.add()
    assert added.new == 2
    assert [str(private) in problem.reason for problem in added.remarks.problems] == [True, True]

    corpora.rename(tmp_path / "old")
    corpora.symlink_to(private)
    assert (empty.add().new, empty.add(private).new) == (0, 1)
