import csv
import gzip
import io
import json
import sqlite3
import tracemalloc
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from openpyxl import load_workbook

from bootstrap import BootstrapError, Document
from bootstrap.export.sheet import write_sheet
from bootstrap.export.spreadsheet import LONGEST_CELL, cell
from bootstrap.findings import Entry
from bootstrap.results import Result, Span
from bootstrap.task.spec import Event, Slot, Task
from tests.handmade import FINDINGS, RESULTS, TEMPLATE


def lines(extraction):
    stream = io.StringIO()
    extraction.save(stream)
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_json_lines_have_every_key_even_when_empty(small):
    first, second = lines(small.extract())
    assert second == {
        "id": "b",
        "text": "",
        "metadata": {},
        "label": "irrelevant",
        "relevance": 0.0,
        "spans": [],
        "templates": [],
        "clusters": [],
    }
    assert first["spans"] == [{"start": 17, "end": 25, "label": "Victim", "confidence": 0.9}]
    assert first["clusters"] == [[[17, 25], [37, 40]]]
    [template] = first["templates"]
    evidence = template.pop("evidence")
    assert template == {
        "type": "kidnapping",
        "confidence": 0.8,
        "modality": "happened",
        "confirmed": False,
        "incident": "i1",
        "sentence": {"start": 0, "end": 36},
        "slots": {"Victim": [["Ana Ruiz"]], "Date": [["yesterday"]], "Place": []},
    }
    assert evidence[1] == {
        "slot": "Date",
        "start": 26,
        "end": 35,
        "value": "2017-02-06",
        "confidence": 0.4,
        "pattern": "",
    }


@pytest.mark.parametrize(
    ("only", "keys"), [("templates", ["templates"]), ("relevance", ["label", "relevance"])]
)
def test_only_leaves_out_the_other_layers(small, only, keys):
    assert list(lines(small.extract(only=only))[0]) == ["id", "text", "metadata", *keys]


def test_min_confidence_drops_fillers_then_templates_then_spans(small):
    kept = [next(iter(small.extract(min_confidence=least))) for least in (0.5, 0.85, 0.95)]
    assert [[len(template.fillers) for template in result.templates] for result in kept] == [[1], [], []]
    assert [len(result.spans) for result in kept] == [1, 1, 0]


def test_unusual_line_breaks_do_not_split_a_line(small, tmp_path):
    result = replace(RESULTS[1], document=Document("x", "a\u2028b\x85c\x1b[2J"))
    replace(small.extract(), produce=lambda: [result]).save(tmp_path / "out.jsonl.gz")
    [line] = gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode().splitlines()
    assert line.isprintable()
    assert json.loads(line)["text"] == result.document.text


def test_a_csv_row_is_a_template_with_its_values(small, tmp_path):
    small.extract().save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert rows(tmp_path / "out.csv") == [
        {
            "id": "007",
            "metadata.date": "2017-02-07",
            "n": "1",
            "event": "kidnapping",
            "Victim": "Ana Ruiz",
            "Date": "2017-02-06",
            "Place": "",
            "sentence": "Rebels kidnapped Ana Ruiz yesterday.",
            "confidence": "0.8",
            "modality": "happened",
            "incident": "i1",
            "confirmed": "false",
        }
    ]


def test_no_metadata_key_or_slot_takes_another_column(small, tmp_path):
    document = replace(RESULTS[0].document, metadata={"event": "a", "metadata.event": "b", "ID": "c"})
    template = replace(TEMPLATE, fillers=(replace(TEMPLATE.fillers[0], slot="sentence"),))
    result = replace(RESULTS[0], document=document, templates=(template,))
    task = Task(events=(Event("kidnapping", slots=(Slot("sentence"),)),))
    replace(small.extract(), produce=lambda: [result], task=task).save(tmp_path / "out.csv")
    [row] = rows(tmp_path / "out.csv")
    assert (row["id"], row["event"], row["slot.sentence"]) == ("007", "kidnapping", "Ana Ruiz")
    assert {"a", "b", "c"} <= set(row.values())


def test_a_task_without_events_gets_a_row_a_span_and_without_seeds_a_row_a_document(small, tmp_path):
    replace(small.extract(), task=replace(small.task, events=())).save(tmp_path / "spans.csv")
    replace(small.extract(), task=Task()).save(tmp_path / "documents.csv")
    assert [(row["class"], row["phrase"]) for row in rows(tmp_path / "spans.csv")] == [("Victim", "Ana Ruiz")]
    assert [row["label"] for row in rows(tmp_path / "documents.csv")] == ["relevant", "irrelevant"]


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1+1", "-1+1", "@person", "\t=1", " =1", "\r1", "＝1"])
def test_text_is_never_a_formula(text):
    assert cell(text) == f"'{text}"


def test_cells_keep_numbers_and_fit_a_spreadsheet():
    assert [cell(value) for value in (-3, -0.5, "-12", None, ["a"])] == ["-3", "-0.5", "-12", "", '["a"]']
    long = cell("😀" * LONGEST_CELL)
    assert long.endswith("[cut]") and len(long.encode("utf-16-le")) <= 2 * LONGEST_CELL


def test_a_database_has_tidy_tables_that_join(small, tmp_path):
    twin = replace(RESULTS[1], document=Document("007", "Another text."))
    replace(small.extract(), produce=lambda: [*RESULTS, twin, RESULTS[0]]).save(tmp_path / "out.db")
    with closing(sqlite3.connect(tmp_path / "out.db")) as db:
        joined = "SELECT event, slot, value FROM fillers JOIN templates ON template = templates.id"
        assert db.execute(joined).fetchall() == [
            ("kidnapping", "Victim", "Ana Ruiz"),
            ("kidnapping", "Date", "2017-02-06"),
        ]
        assert db.execute("SELECT count(DISTINCT document) FROM relevance").fetchone() == (3,)
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx", "out.db"])
def test_a_failure_midway_leaves_the_earlier_file(small, tmp_path, name):
    def produce():
        yield RESULTS[0]
        raise KeyboardInterrupt

    output = tmp_path / "outputs" / name
    small.extract().save(output)
    before = output.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        replace(small.extract(), produce=produce).save(output)
    assert list(output.parent.iterdir()) == [output]
    assert output.read_bytes() == before


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("small/bootstrap.db", "own database"),
        ("link.db", "own database"),
        ("news/a.jsonl", "one of the inputs"),
        ("small/corpora/out.csv", "read as documents"),
        ("out.docx", "End its name with"),
        ("news", "is a folder"),
    ],
)
def test_harmful_outputs_are_refused(small, tmp_path, monkeypatch, output, message):
    monkeypatch.chdir(tmp_path)
    Path("news").mkdir()
    Path("news/a.jsonl").write_text('{"text": "Hello."}\n')
    Path("link.db").symlink_to(small.folder.database)
    with pytest.raises(BootstrapError, match=message):
        small.extract("news").save(output)
    assert Path("news/a.jsonl").read_text() == '{"text": "Hello."}\n'
    assert small.status().documents == 2


def test_the_lexicon_holds_only_accepted_phrases(small, tmp_path):
    assert small.export("lexicon", tmp_path / "lexicon.jsonl").count == 2
    last = json.loads((tmp_path / "lexicon.jsonl").read_text().splitlines()[-1])
    assert last == {
        "class": "Victim",
        "phrase": "Ana Ruiz",
        "score": 0.9,
        "source": "learned",
        "round": 1,
        "mentions": 1,
    }


def test_patterns_come_best_first(small, tmp_path):
    small.export("patterns", tmp_path / "patterns.csv")
    assert [(row["pattern"], row["class"], row["event"]) for row in rows(tmp_path / "patterns.csv")] == [
        ("<subject> kidnapped", "", "kidnapping"),
        ("kidnapped <object>", "Victim", ""),
    ]


def test_a_database_can_be_searched_and_has_metadata_as_rows(small, tmp_path):
    small.extract().save(tmp_path / "out.db")
    with closing(sqlite3.connect(tmp_path / "out.db")) as db:
        found = "SELECT id FROM {0} WHERE rowid IN (SELECT rowid FROM {0}_fts('rebel AND kidnapping'))"
        assert db.execute(found.format("documents")).fetchall() == [("007",)]
        assert db.execute(found.format("templates")).fetchall() == [(1,)]
        assert db.execute("SELECT value FROM fillers_fts('ruiz')").fetchall() == [("Ana Ruiz",)]
        assert db.execute("SELECT * FROM metadata").fetchall() == [
            ("007", "date", "2017-02-07"),
            ("007", "n", "1"),
        ]


def test_text_stays_text_in_excel(small, tmp_path):
    texts = ["=SUM(A1)", "1e5", "2017-02-07", "https://example.org", "<r><t>a</t></r>", "{=A1}", " a\nb "]
    document = replace(
        RESULTS[0].document, metadata={f"={number}": text for number, text in enumerate(texts)}
    )
    replace(small.extract(), produce=lambda: [replace(RESULTS[0], document=document)]).save(
        tmp_path / "a.xlsx"
    )
    header, row = load_workbook(tmp_path / "a.xlsx").active.rows
    assert [(each.value, each.data_type) for each in row[:8]] == [(text, "s") for text in ["007", *texts]]
    assert {each.data_type for each in header} == {"s"}
    assert [each.value for each in row[-4:]] == [0.8, "happened", "i1", False]


def test_the_lexicon_in_excel(small, tmp_path):
    small.export("lexicon", tmp_path / "a.xlsx")
    assert list(load_workbook(tmp_path / "a.xlsx").active.values)[2] == (
        "Victim",
        "Ana Ruiz",
        0.9,
        "learned",
        1,
        1,
    )


def test_spacys_ruler_matches_the_lexicon_in_any_case_and_over_lines(small, tmp_path):
    (small.folder.root / "seeds" / "Victim.txt").write_text("U.S. envoy => diplomat\n")
    lexicon = (*FINDINGS.lexicon, Entry("Victim", "U.S. envoy", 1.0, "seed", 0, 1))
    with small.store() as store:
        store.save_run(b"", replace(FINDINGS, lexicon=lexicon), RESULTS, small.task, store.judgments())
    small.export("entity-ruler", tmp_path / "patterns.jsonl")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "patterns.jsonl")
    assert [
        (span.text, span.id_) for span in nlp("ANA\nRUIZ met [1], a u.s. envoy and a U.S. envoy").ents
    ] == [
        ("ANA\nRUIZ", ""),
        ("u.s. envoy", "diplomat"),
        ("U.S. envoy", "diplomat"),
    ]


def test_a_table_is_written_without_holding_its_rows(tmp_path):
    def peak(documents):
        spans = (Span(0, 4, "Weapon"),) * 5
        results = (Result(Document(str(n), "bomb " * 50), True, 1.0, spans) for n in range(documents))
        tracemalloc.start()
        try:
            write_sheet(results, Task(seeds={"Weapon": ()}), None, ".csv", tmp_path / "spans.csv")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(400) < 1.5 * peak(40)
