"""The examples of docs/exchange.md work, and `extract` writes other tools' formats."""

import json
import shlex
import signal
import sqlite3
import sys
from contextlib import closing

import pytest
from lxml import etree

from bootstrap import BootstrapError, Project
from bootstrap.cli import main
from bootstrap.corpus.records import Fields
from bootstrap.exchange.formats import WRITTEN
from tests.killing import STORY
from tests.test_docs import blocks
from tests.test_exchange import KEY


def examples(language):
    found = [block["code"] for block in blocks("exchange.md") if block["language"] == language]
    assert found
    return found


def test_the_commands_run(learned, tmp_path, monkeypatch):
    muc = Project.init(tmp_path / "muc", "terrorism")
    (tmp_path / "tst3-muc4").write_text("TST3-MUC4-0001\n\n   REBELS KIDNAPPED ANA RUIZ.\n")
    (tmp_path / "key-tst3.v2").write_text(KEY.rpartition("\n0.")[0].replace("007", "TST3-MUC4-0001"))
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "a.txt").write_text(STORY)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for line in "".join(examples("sh")).splitlines():
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as exit:
            main()
        assert exit.value.code == 0, line
    with muc.store() as store:
        assert store.judgments().labels == {"TST3-MUC4-0001": True}

    [task] = json.loads((learned.folder.root / "tasks.json").read_bytes())
    [view] = map(etree.fromstring, examples("xml"))
    used = {item["from_name"] for item in task["predictions"][0]["result"] if "from_name" in item}
    assert used == {element.get("name") for element in view if element.get("toName")}


def test_the_python_and_the_query_run(learned, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for code in examples("python"):
        exec(code, {})
    assert "kidnapping" in capsys.readouterr().out
    learned.extract(["A car bomb exploded outside the embassy, killing two guards."]).save("results.db")
    with closing(sqlite3.connect("results.db")) as db:
        assert all(db.execute(query).fetchall() for query in examples("sql"))


@pytest.mark.parametrize("format", sorted(set(WRITTEN) - {"label-studio"}))  # its predictions are never read
def test_what_extract_finds_in_outside_text_can_be_read_back(learned_once, empty, tmp_path, format):
    extraction = learned_once.extract([STORY])
    written = extraction.save(tmp_path / "out", write_as=format)
    assert any("Templates, left out" in note for note in written.notes) == (format != "brat")
    empty.label(tmp_path / "out", fields=Fields(read_as=format))
    with empty.store() as store:
        [document], [spans] = store.documents(), store.judgments().spans.values()
    [result] = extraction
    assert [(document.text[span.start : span.end], span.label) for span in spans] == [
        (STORY[span.start : span.end], span.label) for span in result.spans
    ]
    assert spans


@pytest.mark.parametrize(
    ("format", "only", "message"), [("muc-key", None, "Choose from: spacy"), ("brat", "templates", "--only")]
)
def test_a_format_that_cannot_be_written_is_refused(small, tmp_path, format, only, message):
    with pytest.raises(BootstrapError, match=message):
        small.extract(only=only).save(tmp_path / "out", write_as=format)
    assert not (tmp_path / "out").exists()
