"""The manual's examples work, and its links lead somewhere."""

import csv
import io
import re
import shlex
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from typer.main import get_command

from bootstrap.cli import main
from bootstrap.cli.commands import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "corpora" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`(?P<file>[^`\n]+)`:\n\n)?```(?P<language>\w*)\n(?P<code>.*?)```", re.DOTALL)


def blocks(page):
    return BLOCK.finditer((ROOT / "docs" / page).read_text(encoding="utf-8"))


def test_the_tutorial_ends_in_a_spreadsheet(learned_once, sample, tmp_path, monkeypatch):
    (tmp_path / "news").mkdir()
    shutil.copy(sample / "news.jsonl", tmp_path / "news")
    shutil.copytree(learned_once.folder.cache, tmp_path / "cache")
    monkeypatch.setenv("BOOTSTRAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"s\nq\n")))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for block in blocks("tutorial.md"):
        if block["language"] != "sh":
            (tmp_path / block["file"]).write_text(block["code"], encoding="utf-8")
            continue
        for line in block["code"].splitlines():
            monkeypatch.chdir(tmp_path)
            monkeypatch.setattr(sys, "argv", shlex.split(line))
            with pytest.raises(SystemExit) as exit:
                main()
            assert exit.value.code == 0, line
    with (tmp_path / "kidnappings" / "kidnappings.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    assert any(row["Victim"] and row["Captor"] and row["modality"] and row["incident"] for row in rows)


def test_the_database_manuals_query_runs_and_every_table_is_described(small):
    manual = (ROOT / "docs" / "database.md").read_text(encoding="utf-8")
    with closing(sqlite3.connect(small.folder.database)) as db:
        db.execute("UPDATE templates SET confidence = 0.9")
        found = [db.execute(block["code"]).fetchall() for block in blocks("database.md")]
        tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_*'")
        assert [name for (name,) in tables if f"`{name}`" not in manual] == []
    assert found and all(found)


def test_every_command_shown_has_those_options():
    commands, unknown = get_command(app).commands, []
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for name, rest in re.findall(
            r"(?m)(?:^|`)bootstrap (?:-C \S+ )?([a-z]+)((?: -| [^`#|\n]* -)[^`#|\n]*)", text
        ):
            forms = [commands[name], *getattr(commands[name], "commands", {}).values()]
            parameters = [parameter for form in forms for parameter in form.params]
            known = {"--help", *(option for parameter in parameters for option in parameter.opts)}
            unknown += [
                (page.name, name, used) for used in re.findall(r"--[\w-]+", rest) if used not in known
            ]
    assert unknown == []


def test_links_lead_to_files_and_headings():
    broken = []
    for page in PAGES:
        for file, heading in re.findall(
            r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / file if file else page
            if file.startswith("../reports/"):  # the benchmarks write these
                continue
            if not target.exists() or (heading and heading not in anchors(target)):
                broken.append((page.name, file, heading))
    assert broken == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
