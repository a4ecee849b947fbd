import gzip
import json
import os

import pytest

from benchmarks import peers, results
from benchmarks.__main__ import main

SENTENCES = ("Ana Ruiz flew to Lima on Monday.", "Luis Vega lives in Quito.", "Lima welcomed Luis Vega.")
NAMES = {"Ana Ruiz": "PER", "Luis Vega": "PER", "Lima": "LOC", "Quito": "LOC"}


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data" / "wikigold"
    (folder / "seeds").mkdir(parents=True)
    (folder / "seeds" / "PER.txt").write_text("Ana Ruiz\n")
    (folder / "seeds" / "LOC.txt").write_text("Lima\n")
    lines = "\n".join(json.dumps({"id": text, "text": text, "spans": spans(text)}) for text in SENTENCES)
    for split in ("train", "test"):
        (folder / f"{split}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    return folder.parent


def spans(text):
    return [
        {"start": text.index(name), "end": text.index(name) + len(name), "label": label}
        for name, label in NAMES.items()
        if name in text
    ]


def test_without_the_peers_a_row_says_how_to_get_them(data, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv(peers.INTERPRETER, raising=False)
    assert main([str(data), "--only", "peers/wikigold", "--output", str(tmp_path)]) == 1
    assert "peer-requirements.txt" in capsys.readouterr().err
    assert not results.load(tmp_path / "benchmarks.json")


@pytest.mark.skipif(peers.INTERPRETER not in os.environ, reason="the peers have an environment of their own")
def test_both_sides_tag_alike_from_saved_parses(data, tmp_path):
    assert main([str(data), "--only", "peers/wikigold", "--output", str(tmp_path)]) == 0
    fresh, parsed = (row.figures for row in results.load(tmp_path / "benchmarks.json").values())
    assert fresh["f1"] == parsed["f1"] > 0.5
    assert fresh["peer_f1"] == parsed["peer_f1"] > 0.5
    assert fresh["ratio"] == fresh["seconds"] / fresh["peer_seconds"]
