import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from bootstrap import Document, Project
from bootstrap.cli import main, progress
from bootstrap.cli.commands import app
from bootstrap.cli.text import plain
from bootstrap.findings import Round
from bootstrap.task.scaffold import packs

COMMANDS = get_command(app).commands
DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run the command in this process, which is quicker. Returns its standard output and error."""
    monkeypatch.delenv("BOOTSTRAP_TRACEBACK", raising=False)
    handler = signal.getsignal(signal.SIGTERM)

    def run(*arguments, status=0):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["bootstrap", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        printed = capsys.readouterr()
        assert exit.value.code == status, printed.err
        return printed

    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_method_an_example_and_a_section_with_its_options(cli, name):
    assert callable(getattr(Project, name))
    assert re.search(rf"Examples?:\n +bootstrap .*{name}", cli(name, "--help").out)
    manual = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert f"\n## {name}\n" in manual
    options = [option for parameter in COMMANDS[name].params for option in parameter.opts if option[0] == "-"]
    assert [option for option in options if option not in manual] == []
    assert re.search(rf"\.{name}\(", (DOCS / "python.md").read_text(encoding="utf-8"))


def test_the_help_names_every_pack(cli):
    assert all(pack in cli("init", "--help").out for pack in packs())


def test_version(cli):
    assert re.fullmatch(r"bootstrap \d+\.\d+\S*\n", cli("--version").out)


HEAVY = {
    *("spacy", "sklearn", "scipy", "numpy", "pandas", "onnxruntime", "sqlite_utils", "jinja2", "chardet"),
    *(
        "filelock",
        "prompt_toolkit",
        "rich.progress",
        "bootstrap.intake",
        "bootstrap.export",
        "bootstrap.pipeline",
    ),
}


@pytest.mark.parametrize(
    ("arguments", "shown", "also_unwanted"),
    [
        ("--help", "search", {"pydantic", "bootstrap.store"}),
        ("-C small status", "Victim 2", {"bootstrap.analysis"}),
        ("-C small search rebels", "[Rebels]", {"bootstrap.audit"}),
        ("-C small search [Victim]", "[Ana Ruiz]", set()),
        ("-C small explain mayor", "is a seed", set()),
    ],
)
def test_quick_commands_load_no_heavy_library(small, command, arguments, shown, also_unwanted):
    done = command(*arguments.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert shown in done.stdout and "typer" in loaded
    assert not loaded & (HEAVY | also_unwanted)


def test_the_quick_methods_do_without_pydantic(small):
    code = (
        "import sys, bootstrap; project = bootstrap.Project(sys.argv[1]); project.status(); "
        "print(project.search('[Victim]').total, 'pydantic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, small.folder.root], text=True) == "1 False\n"


def test_status_leads_from_an_empty_folder_to_learning(cli, sample):
    assert "bootstrap -C 'my news' add PATH" in cli("init", "my news", "--from", "terrorism").out
    cli("-C", "my news", "add", sample / "news.jsonl")
    assert "Recorded 20 judgments" in cli("-C", "my news", "label", sample / "labels.jsonl").out
    status = json.loads(cli("-C", "my news", "status", "--json").out)
    assert (status["answers"]["document"], status["model"]) == (20, None)
    assert [step["command"] for step in status["next"]] == ["learn"]


def test_status_says_when_the_model_is_stale(cli, small):
    assert "Changed since" not in cli("-C", "small", "status").out
    small.add(["A new text."])
    (small.folder.root / "seeds" / "Victim.txt").write_text("judge\n")
    shown = cli("-C", "small", "status").out
    assert "Changed since then: the documents and the task." in shown
    assert "bootstrap -C small learn" in shown


def test_paths_are_relative_to_the_named_folder_first(cli, small, tmp_path):
    for path, text in (("a.txt", "Outside."), ("small/a.txt", "Inside."), ("b.txt", "Only outside.")):
        (tmp_path / path).write_text(text)
    cli("-C", "small", "add", "a.txt", "b.txt")
    with small.store() as store:
        assert [document.text for document in store.documents()[2:]] == ["Inside.", "Only outside."]
    assert "small/words.csv" in cli("-C", "small", "export", "lexicon", "-o", "words.csv").err
    assert (tmp_path / "small" / "words.csv").exists()


def test_standard_output_holds_only_results(cli, small):
    printed = cli("-C", "small", "extract", "-o", "-")
    assert [json.loads(line)["id"] for line in printed.out.splitlines()] == ["007", "b"]
    assert "Wrote 2 documents" in printed.err


def test_explain_shows_the_chain_and_the_sentence(cli, small):
    shown = cli("-C", "small", "explain", "Ana", "Ruiz").out
    assert "mayor → kidnapped <object> → Ana Ruiz" in shown
    assert "Rebels kidnapped [Ana Ruiz] yesterday." in shown


def test_broken_lines_are_named_and_the_rest_is_kept(cli, empty, tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "a.jsonl").write_text('{"text": "One."}\n{"text": \n{"text": "Three."}\n')
    (tmp_path / "news" / ".DS_Store").write_bytes(b"\0\0")
    printed = cli("-C", "empty", "add", tmp_path / "news")
    assert "a.jsonl line 2" in printed.err and ".DS_Store" in printed.err
    assert "Added 2 documents; skipped 2 files or lines" in printed.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-C small add good.txt missing.txt", ["missing.txt", "Check the path"]),
        ("-C small add", ["Nothing to add", "corpora"]),
        ("-C small add nothing", ["No documents were found in", "nothing"]),
        ("-C small add unclear.csv", ["unclear.csv", "--text-field"]),
        ("-C small label missing.csv", ["missing.csv"]),
        ("-C small label", ["--relevant"]),
        ("-C small learn --method magic", ["'magic'", "basilisk"]),
        ("-C small review --kind word", ["'word'", "phrase"]),
        ("-C small extract missing.txt -o out.csv", ["missing.txt"]),
        ("-C small extract -o out.csv --only words", ["'words'", "templates"]),
        ("-C small extract -o out.csv --min-confidence 80", ["80", "0 to 1"]),
        ("-C small extract -o bootstrap.toml/out.csv", ["Cannot write", "another folder"]),
        ("-C small export words -o out.csv", ["'words'", "lexicon"]),
        ("-C empty learn", ["no documents", "bootstrap add"]),
        ("-C empty review", ["no documents", "bootstrap add"]),
        ("-C empty extract -o out.csv", ["Nothing has been learned", "bootstrap learn"]),
        ("-C empty report", ["bootstrap learn"]),
        ("-C empty explain bomb", ["bootstrap learn"]),
        ("-C nowhere status", ["nowhere", "bootstrap init"]),
        ("status", ["not a project", "-C"]),
        ("init small", ["already a project"]),
        ("init new --from sport", ["'sport'", "terrorism"]),
        ("demo small", ["already holds something else"]),
        ("score missing.jsonl good.txt", ["missing.jsonl"]),
    ],
)
def test_bad_input_gets_its_place_and_a_remedy_and_nothing_is_lost(
    cli, small, empty, tmp_path, arguments, words
):
    (tmp_path / "good.txt").write_text("A good text.")
    (tmp_path / "unclear.csv").write_text("one,two\nsome words here,more words here\n")
    (tmp_path / "nothing").mkdir()
    before = small.status()
    printed = cli(*arguments.split(), status=1)
    assert [word for word in words if word not in printed.err] == []
    assert printed.out == ""
    assert small.status() == before
    assert not list(tmp_path.rglob("out.*"))


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ('language = "en"\n[events.bombing\n', ["bootstrap.toml line 2", "bracket"]),
        (
            '[events.bombing.slots]\nVictim = "Victm"\n',
            ["events.bombing.slots.Victim", "Did you mean 'Victim'"],
        ),
    ],
)
def test_a_mistake_in_the_task_leaves_the_model_working(cli, small, config, words):
    (small.folder.root / "bootstrap.toml").write_text(config)
    message = cli("-C", "small", "learn", status=1).err
    assert [word for word in words if word not in message] == []
    assert "Ana Ruiz" in cli("-C", "small", "extract", "-o", "-").out


def test_a_damaged_database_is_named(cli, small):
    with small.folder.database.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 40_000)
    assert "bootstrap.db is damaged" in cli("-C", "small", "status", status=1).err


@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [
        (KeyboardInterrupt(), 130, "Interrupted"),
        (OSError(28, "No space left on device", "out.csv"), 1, "out.csv: No space left"),
        (ZeroDivisionError("by zero"), 1, "BOOTSTRAP_TRACEBACK"),
    ],
)
def test_any_failure_is_a_message(cli, small, monkeypatch, failure, status, message):
    def fail(self):
        raise failure

    monkeypatch.setattr(Project, "status", fail)
    assert message in cli("-C", "small", "status", status=status).err


@pytest.mark.parametrize("arguments", [["extract", "-o", "-"], ["status"]])
def test_a_closed_pipe_ends_the_command_quietly(small, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    line = [sys.executable, "-m", "bootstrap", "-C", small.folder.root, *arguments]
    done = subprocess.run(line, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


def test_text_is_neither_markup_nor_an_escape_sequence(cli, small):
    odd = "[bold]:smile:\x1b[2J[/nothing]"
    small.add(Document(odd, "Text."))
    shown = cli("-C", "small", "explain", odd).out + cli("-C", "small", "explain", f"{odd}?", status=1).err
    assert "[bold]:smile:\ufffd[2J[/nothing]" in shown and "\x1b" not in shown
    assert len(plain("a\r\nb\rc\x00\u202e")) == 8  # offsets still hold


def test_progress_without_a_terminal_is_plain_lines_with_the_time_left(monkeypatch):
    stream, clock = io.StringIO(), iter([0, 10, 20])
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    with progress.TerminalWatcher(rounds=True) as watcher:
        watcher.begin("Parsing", 100, "documents")
        watcher.advance(10)
        watcher.advance(30)
        watcher.round(Round("lexicon", 1, {"Weapon": ("car bomb",) * 50}, ("<subject> exploded",)))
    watcher.begin("Nobody is watching")
    started, midway, _, phrases, patterns = stream.getvalue().splitlines()
    assert (started, midway) == ("Parsing (100 documents)", "Parsing: 40 of 100 documents, 20 s left")
    assert re.fullmatch(r"  round 1 +Weapon car bomb, .* \+\d+ more", phrases) and len(phrases) <= 110
    assert patterns.strip() == "patterns <subject> exploded"


@pytest.mark.parametrize("arguments", ["--quiet -C small add news", "-C small add news -q"])
def test_quiet_leaves_results_skipped_input_and_errors(cli, small, tmp_path, arguments):
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "a.jsonl").write_text('{"id": "b", "text": "One."}\n{"text": \n')
    printed = cli(*arguments.split())
    assert printed.out.startswith("Added 1 document")
    assert [line.split()[0] for line in printed.err.splitlines()] == ["Skipped"]
    assert "Error" in cli("-q", "-C", "small", "add", "missing", status=1).err
    assert "Reading" in cli("-C", "small", "add", "news").err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rem", "remove"),
        ("learn --method bas", "basilisk"),
        ("init a --from t", "terrorism"),
        ("add --qu", "--quiet"),
    ],
)
def test_the_shell_completes_commands_options_and_values(command, typed, offered):
    asking = {"COMP_WORDS": f"bootstrap {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = command(env=os.environ | asking | {"_BOOTSTRAP_COMPLETE": "complete_bash"})
    assert done.stdout.split() == [offered]


def test_piped_output_has_no_decoration_and_a_line_for_each_item(cli):
    lines = cli("methods").out.splitlines()
    assert sum(line.startswith(" ") for line in lines) == len(Project.methods())
    assert [line for line in lines if line != line.rstrip() or "\x1b" in line] == []


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_no_color_is_obeyed_in_a_terminal(small, command, variables, coloured):
    terminal = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    terminal |= {"TTY_COMPATIBLE": "1", "TERM": "xterm"}
    shown = command("-C", "small", "status", env=terminal | variables).stdout
    assert bool(re.search(r"\x1b\[(\d;)?3\dm", shown)) == coloured


def test_an_ascii_locale_changes_no_file_and_breaks_no_screen(small, command, tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    strict = ascii_only | {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "default::EncodingWarning"}
    (tmp_path / "a.jsonl").write_text('{"id": "ñ", "text": "Año 😀", "label": "relevant"}', encoding="utf-8")
    for arguments in ("label a.jsonl", "explain Ana Ruiz", "report"):
        warnings = command("-C", "small", *arguments.split(), env=strict).stderr
        assert not re.search(r"bootstrap[/\\]\S+\.py:\d+: EncodingWarning", warnings)
    assert '"ñ"' in command("-C", "small", "export", "judgments", "-o", "-", env=ascii_only).stdout
