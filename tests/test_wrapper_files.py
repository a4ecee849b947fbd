"""Wrappers that people write or edit, and the `wrap` command."""

import csv
import json
import os
import re
import shlex
import signal
import sqlite3
import sys
import time
import tracemalloc
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from bootstrap import BootstrapError
from bootstrap.cli import main
from bootstrap.wrappers import Example, ExamplePage, Page, Wrapper, learn
from tests import sites
from tests.sites import books, taught, values

MANUAL = (Path(__file__).parents[1] / "docs" / "wrappers.md").read_text(encoding="utf-8")
SHOWN, NEW = books(1), books(2, 5, most_authors=2)
PAGE = """<h1 id=top>Dune <small>(1965)</small></h1><ul class="facts x_1"><li><b>By:</b> <a href="/a/1">Ana</a>,
<a href="/a/2">Ivo</a><li>Pages: 412 | Hardback | 2nd<li><i>4</i> votes<br>Sold <u>out</u></ul>
<table><tr><th colspan=2>Size<th>Price<tr><td>5<td>8<td>$9.99</table>"""


def written(rule, more=""):
    return f'method = "tree-path"\n[[records]]\ntype = "t"\n[[records.fields]]\nname = "f"\n{more}\nrules = [{rule}]'


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["bootstrap", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        printed = capsys.readouterr()
        assert exit.value.code == status, printed.err
        return printed

    return run


@pytest.fixture
def wrapper(tmp_path):
    learn(taught(sites.cards(SHOWN), SHOWN[:3])).wrapper.save(tmp_path / "books.toml")
    return "books.toml"


def line(id, source, records=()):
    slots = ({name: [[value] for value in own] for name, own in record.items()} for record in records)
    return {"id": id, "text": source, "templates": [{"type": "book", "slots": one} for one in slots]}


def save(name, *lines):
    Path(name).write_text("".join(json.dumps(one) + "\n" for one in lines), encoding="utf-8")
    return name


def read(name):
    return [json.loads(one) for one in Path(name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("path = '#top', until = 'small'", ["Dune"]),
        ("path = 'H1 > small', after = '(', before = ')'", ["1965"]),
        ("path = '.facts a', attribute = 'href'", ["/a/1", "/a/2"]),
        ("path = 'ul.x_* a:under(\"by\")'", ["Ana", "Ivo"]),
        ("path = 'a:after(\"By\")'", ["Ana"]),
        ("path = 'a[href*=\"/2\"]'", ["Ivo"]),
        ("path = 'a:not([href=\"/a/2\"])'", ["Ana"]),
        ("path = 'li:starts(\"Pages\")', after = ':', split = '|', item = -2", ["Hardback"]),
        ("path = 'li:nth(2)', split = '|', item = -4", []),
        ("path = 'li:has(b) > b', read = 'following', split = ','", ["Ana", "Ivo"]),
        ("path = 'i:before(\"vote\")', read = 'onward', until = 'br'", ["4 votes"]),
        ("path = 'text():follows(br):precedes(u)'", ["Sold"]),
        ("path = 'td:column(\"Size\"):nth(-2)'", ["8"]),
        ('path = \'td:column("Price"):digits:contains("$"):like("$9")\'', ["$9.99"]),
    ],
)
def test_the_rule_language(rule, expected):
    found = values(Wrapper.parse(written(f"{{ {rule} }}")), PAGE)
    assert found == ([{"f": expected}] if expected else [])


def test_rules_vote_and_the_first_wins_a_tie():
    assert values(Wrapper.parse(written("{path='u'}, {path='s'}, {path='i'}")), PAGE) == [{"f": ["out"]}]
    assert values(Wrapper.parse(written("{path='u'}, {path='i'}, {path='li i'}")), PAGE) == [{"f": ["4"]}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (written("{ path = 'h1 }"), r"not valid TOML"),
        (
            written("{ path = 'h1', befor = '(' }"),
            r"records\[t\].fields\[f\].rules\[1\]: unknown key 'befor'. Did you mean 'before'",
        ),
        (written("{ after = ':' }"), "'path' is missing"),
        (written("{ path = '//div[@id]' }"), "goes wrong at '//div"),
        (written("{ path = 'a:first-child' }"), "Expected one of :after"),
        (written("{ path = 'a:after(Price)' }"), r'something like `:after\("Price"\)`'),
        (written("{ path = 'a >' }"), "at its end"),
        (written("{ path = 'a', item = 2 }"), "`item` counts"),
        (written("{ path = 'a', split = '' }"), "none may be empty"),
        (written("{ path = 'a', item = '2' }"), 'expected a whole number, but found "2"'),
        (written("{ path = '" + "* " * 100 + "' }"), "may have 60 steps"),
        (written("{ path = 'a' }", "keep = 'every'"), 'one of "first", "neighbours", "all"'),
        (written("'h1'"), "expected a table"),
        (written(""), "needs a rule"),
        (written("{ path = 'a' }") + "\n[records.checks]\nrecords = -5", "from 0"),
        (written("{ path = 'a' }") + "\n[records.checks.fields]\nf = { filled = 7 }", "from 0 to 1"),
        (written("{ path = 'a' }").replace("tree-path", "lr"), "unknown key 'rules'"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ("a." * 100_000 + "a = 1", "more than 250 dots"),
        ("", "expected 'method'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_in_editing_is_named(text, message):
    with pytest.raises(BootstrapError, match=message):
        Wrapper.parse(text)


@pytest.mark.parametrize(
    ("rule", "source"),
    [
        ("{ path = 'p', read = 'onward' }", "<p>some words" * 4000),
        ("{ path = '*', split = ' ' }", "<div>a few words " * 1500 + "</div>"),
        (", ".join(["{ path = '" + "* " * 50 + "' }"] * 200), "<div>word" * 2000 + "</div>"),
        ("{ path = 'p' }", "<div>" * 200_000),
    ],
    ids=["siblings", "nesting", "steps", "depth"],
)
def test_work_past_the_limit_is_refused_quickly_and_the_next_page_is_read(rule, source):
    started = time.process_time()
    application = Wrapper.parse(written(rule, "keep = 'all'")).apply(
        Page("a", source), Page("b", "<p>Fine</p>")
    )
    assert [page.id for page in application] == ["a", "b"]
    assert [problem.place for problem in application.report.refused] == ["a"]
    assert time.process_time() - started < 5


def test_memory_does_not_grow_with_the_pages(wrapper, tmp_path):
    loaded, source, peaks = Wrapper.load(tmp_path / wrapper), sites.cards(NEW[:2]), []
    for count in (20, 200):
        tracemalloc.start()
        loaded.apply(Page(str(n), source) for n in range(count)).save(tmp_path / "out.jsonl")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 250_000


def test_json_lines_in_and_out(cli):
    printed = cli("wrap", "learn", save("in.jsonl", line("a", sites.cards(SHOWN), SHOWN[:2])), "-o", "w")
    assert "book: 8 records on 1 page (a list)" in printed.out
    wanted = [line("007", sites.cards(NEW), NEW), line("empty", sites.cards([]))]
    printed = cli("wrap", "apply", "w", save("new.jsonl", *wanted), "-o", "out.jsonl")
    assert read("out.jsonl") == [{"id": one["id"], "templates": one["templates"]} for one in wanted]
    assert "nothing to list on 1 page (empty)" in printed.err


def test_a_page_and_values_and_no_language_model(command, tmp_path):
    (tmp_path / "a=b.html").write_text(sites.table(SHOWN), encoding="utf-8")
    pairs = [
        f"title={SHOWN[0]['title'][0]}",
        f"year={SHOWN[0]['year'][0]}",
        "+",
        f"title={SHOWN[1]['title'][0]}",
    ]
    command("wrap", "learn", "a=b.html", *pairs, "--type", "book", "-o", "w.toml")
    done = command(
        "wrap", "apply", "w.toml", "a=b.html", "-o", "-", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    records = [{name: record[name] for name in ("title", "year")} for record in SHOWN]
    assert json.loads(done.stdout)["templates"] == line("", "", records)["templates"]
    assert not re.search(r"\| +(spacy|sklearn|onnxruntime|numpy)$", done.stderr, re.MULTILINE)


def test_tables_and_databases_keep_text_as_text(cli, wrapper):
    records = [NEW[0] | {"title": ["=SUM(A1) and so on"], "author": ["Ana Ruiz", '"; DROP TABLE']}, *NEW[1:]]
    save("new.jsonl", line("a", sites.cards(records)))
    for name in ("out.csv", "out.db", "out.xlsx"):
        cli("wrap", "apply", wrapper, "new.jsonl", "-o", name)
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as table:
        first, *rest = csv.DictReader(table)
    assert (first["id"], first["title"], first["author"]) == (
        "a",
        "'=SUM(A1) and so on",
        'Ana Ruiz; "; DROP TABLE',
    )
    assert len(rest) == len(NEW) - 1
    with closing(sqlite3.connect("out.db")) as db:
        assert db.execute("SELECT title FROM records").fetchall() == [tuple(one["title"]) for one in records]
        authors = db.execute("SELECT value FROM fillers WHERE record = 1 AND field = 'author'")
        assert [value for (value,) in authors] == records[0]["author"]


def test_a_record_inside_another_names_its_parent(tmp_path):
    def shelves(records):
        halves = {"Upstairs": records[:2], "Cellar": records[2:]}
        return sites.framed(
            "".join(
                f"<section><h2>{name}</h2><p>{len(own)} books</p><div>{''.join(map(sites.card, own))}</div></section>"
                for name, own in halves.items()
            )
        )

    shown = taught(shelves(SHOWN), SHOWN[:3])
    outer = [
        Example({"room": [room], "size": [size]}, "shelf")
        for room, size in [("Upstairs", "2 books"), ("Cellar", "6 books")]
    ]
    application = learn(ExamplePage(shown.page, [*outer, *shown.records])).wrapper.apply(
        Page("p", shelves(NEW))
    )
    [page] = application
    assert [one.get("parent") for one in page.to_json()["templates"]] == [None, None, 0, 0, 1, 1, 1]
    application.save(tmp_path / "out.db")
    with closing(sqlite3.connect(tmp_path / "out.db")) as db:
        rooms = db.execute(
            "SELECT room FROM nesting JOIN records ON parent = records.record ORDER BY nesting.record"
        )
        assert [room for (room,) in rooms] == 2 * ["Upstairs"] + 3 * ["Cellar"]
    [replies] = learn(taught(sites.threads(SHOWN), SHOWN[:4])).wrapper.apply(Page("p", sites.threads(NEW)))
    assert replies.parents == {1: 0, 3: 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis", "euc_jp"])
def test_pages_and_wrappers_in_other_encodings(cli, encoding):
    (shown, page), (new, other) = sites.japanese(1), sites.japanese(2)
    text = learn(taught(page, shown[:2])).wrapper.to_toml()
    Path("w.toml").write_text(text, encoding="utf-16", newline="\r\n")
    declared = other.replace(
        "<head>", f'<head><meta charset="{encoding.removesuffix("-sig").replace("c_", "c-")}">'
    )
    Path("new.html").write_text(declared, encoding=encoding)
    assert (
        json.loads(cli("wrap", "apply", "w.toml", "new.html", "-o", "-").out)["templates"]
        == line("", "", new)["templates"]
    )


def test_folders_and_archives_without_what_a_browser_saves_beside_a_page(cli, wrapper):
    files = {
        "1.html": sites.cards(NEW),
        "1_files/frame.html": "<p>Advert</p>",
        "style.css": "p {}",
        "2.htm": sites.cards(SHOWN),
    }
    with zipfile.ZipFile("pages.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.extractall("pages")
    for source in ("pages", "pages.zip"):
        cli("wrap", "apply", wrapper, source, "-o", "out.jsonl")
        assert [(one["id"], len(one["templates"])) for one in read("out.jsonl")] == [
            ("pages/1.html", 5),
            ("pages/2.htm", 8),
        ]


def test_a_changed_layout_fails_with_a_line_for_every_page_and_is_repaired(cli, wrapper):
    cli("wrap", "apply", wrapper, save("old.jsonl", line("b", sites.cards(NEW))), "-o", "before.jsonl")
    save("new.jsonl", line("a", sites.cards(SHOWN)), line("b", sites.shuffled(NEW)))
    printed = cli("wrap", "apply", wrapper, "new.jsonl", "-o", "out.jsonl", "-q", status=1)
    assert "Broken: title, author, year, price: no records were found on 1 page (b)." in printed.err
    assert [(one["id"], one.get("broken")) for one in read("out.jsonl")] == [
        ("a", None),
        ("b", list(sites.FIELDS)),
    ]
    save("new.jsonl", line("b", sites.shuffled(NEW)))
    cli("wrap", "repair", wrapper, "new.jsonl", "--records", "before.jsonl", "-o", wrapper)
    assert values(Wrapper.load(wrapper), sites.shuffled(books(7))) == books(7)


def test_one_sites_records_name_the_next_sites_fields(cli, wrapper):
    cli("wrap", "apply", wrapper, save("old.jsonl", line("a", sites.cards(SHOWN))), "-o", "known.jsonl")
    save("next.jsonl", line("b", sites.bare_table(SHOWN[:3] + books(3))))
    cli("wrap", "learn", "next.jsonl", "--records", "known.jsonl", "-o", "next.toml")
    assert values(Wrapper.load("next.toml"), sites.bare_table(books(4))) == books(4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("learn title=Dune -o w", "before any page"),
        ("learn gone.html title=Dune -o w", "no file or folder gone.html"),
        ("learn new.jsonl --method xpath -o w", "Choose from: auto, tree-path"),
        ("learn new.jsonl --method lr -o w", "lr needs example records"),
        ("learn new.jsonl -o new.jsonl", "one of the inputs"),
        ("apply new.jsonl books.toml -o out.csv", "a file that `wrap learn` wrote"),
        ("apply books.toml new.jsonl -o new.jsonl", "one of the inputs"),
        ("apply books.toml . -o out.csv", "among the pages"),
        ("apply books.toml new.jsonl -o out.txt", "End its name with"),
    ],
)
def test_a_wrong_command_says_why_and_changes_nothing(cli, wrapper, arguments, message):
    save("new.jsonl", line("a", sites.cards(NEW)))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in cli("wrap", *arguments.split(), status=1).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_manuals_examples_work(cli):
    for name, language, code in re.findall(r"(?s)(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```", MANUAL):
        if name:
            Path(name).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {})
        else:
            for command in code.splitlines():
                cli(*shlex.split(command)[1:])
    assert (
        Path("books.csv").read_text(encoding="utf-8-sig").splitlines()[3]
        == f"{Path.cwd().name}/list.html,book,Solaris,,1961"
    )
    page = Page("list", Path("list.html").read_text(encoding="utf-8"))
    assert [record.values["link"] for record in Wrapper.load("edited.toml").extract(page)] == [
        ["/1"],
        ["/2"],
        ["/3"],
    ]
