"""Point and click, as the workbench's page sees it: over HTTP."""

import json
import random
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from bootstrap import BootstrapError
from bootstrap.workbench.pages import annotate
from bootstrap.wrappers import Page, Wrapper, learn
from tests import sites
from tests.bench import Refused, Tab, fetch
from tests.sites import FIELDS, books, values

SHOWN, NEW = books(1, 6), books(2, 5, missing=0.4)
WRAPPER, EXAMPLES = Path("books.toml"), Path("books.examples.jsonl")


class Pointer(Tab):
    def __init__(self, address, pages):
        self.address, self.pages = address, pages

    def extent(self, words, page=0):
        start = self.pages[page].tree.text.rindex(words)
        return {"start": start, "end": start + len(words)}

    def mark(self, field, words, page=0):
        return self.post("mark", page=page, field=field, extent=self.extent(words, page))

    def teach(self, record, fields=FIELDS):
        return [self.mark(name, record[name][0]) for name in fields][-1]


@pytest.fixture
def sit(tmp_path, monkeypatch):
    """Each call ends the run before it."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def sit(*sources):
            stack.close()
            pages = [Page(str(number), source) for number, source in enumerate(sources)]
            return Pointer(stack.enter_context(annotate(pages, output=WRAPPER)).address, pages)

        yield sit


def found(source):
    return values(Wrapper.load(WRAPPER), source)


def saved():
    return EXAMPLES.read_bytes() if EXAMPLES.exists() else b""


def standings(sheet):
    return [[cell["standing"] for cells in row["cells"] for cell in cells] for row in sheet["rows"]]


@pytest.mark.parametrize(
    "site",
    [sites.cards, sites.grid, sites.table, sites.two_rows, sites.definitions, sites.runs, sites.plain_blocks],
)
def test_each_click_finds_its_own_record_wherever_the_others_were(sit, site):
    user = sit(site(SHOWN))
    for name, record in zip(FIELDS, [SHOWN[1], SHOWN[3], SHOWN[0], SHOWN[5]], strict=True):
        user.mark(name, record[name][0])
    assert found(site(NEW)) == NEW


def test_a_value_before_the_first_that_was_named_and_a_groups_heading(sit):
    groups = {"Fiction": SHOWN[:3], "Poetry": SHOWN[3:]}
    rows = (
        f"<h2>{name}</h2><dl>{''.join(sites.filled(r, title='<dt>{}</dt>', price='<dd>{}</dd>') for r in own)}</dl>"
        for name, own in groups.items()
    )
    user = sit(source := sites.framed("".join(rows)))
    user.teach(SHOWN[1], ["price", "title"])
    user.mark("group", "Fiction")
    assert found(source) == [
        {"price": r["price"], "title": r["title"], "group": [name]}
        for name, own in groups.items()
        for r in own
    ]


def test_pages_about_one_thing_with_several_values(sit):
    shown = SHOWN[0] | {"author": ["Ada Byron", "Bo Lund"]}
    user = sit(sites.detail(shown))
    user.teach(shown, ["year", "title", "author", "price"])
    sheet = user.mark("author", "Bo Lund")
    assert not sheet["isList"] and standings(sheet) == [5 * ["own"]]
    assert all(found(sites.detail(record)) == [record] for record in books(3, 4, most_authors=3))


def test_the_guess_that_a_page_is_a_list_can_be_overruled_for_good(sit):
    user = sit(source := sites.cards(SHOWN))
    assert user.teach(SHOWN[0], ["title"])["isList"]
    assert not user.post("shape", page=0, many=False)["isList"]
    assert len(found(source)) == len(learn(EXAMPLES).records[0]) == 1
    assert user.post("shape", page=0, many=True)["records"] == len(SHOWN)


def test_a_refused_record_stays_refused_as_fields_are_added_until_it_is_marked(sit):
    kinds = ("item used" if at == 2 else "item" for at in range(6))
    user = sit(source := sites.framed("".join(sites.card(r, (next(kinds), *FIELDS)) for r in SHOWN)))
    rows = user.teach(SHOWN[0], ["title"])["rows"]
    user.post("refuse-record", page=0, node=rows[2]["node"])
    user.teach(SHOWN[0], FIELDS[1:])
    assert found(source) == SHOWN[:2] + SHOWN[3:]
    assert user.teach(SHOWN[2], ["title"])["refusedRecords"] == []
    assert found(source) == SHOWN


def test_a_later_run_and_wrap_learn_go_on_from_the_examples(sit):
    sources = sites.cards(SHOWN), sites.cards(NEW)
    user = sit(*sources)
    user.teach(SHOWN[0])
    user.post("refuse", page=1, field="price", extent=user.extent(NEW[3]["price"][0], 1))
    before = user.post("sheet", page=1)
    assert learn(EXAMPLES).wrapper.to_toml() == WRAPPER.read_text(encoding="utf-8")
    user = sit(sources[1])  # the other page comes from the examples
    assert user.post("sheet", page=0) == before | {"page": 0, "undo": False}
    assert [page["taught"] for page in user.post("pages")] == [True, True]
    assert user.post("rename", page=0, field="year", name="when")["kept"] == []
    assert "when" in found(sources[0])[0]


def test_a_wrapper_that_the_user_wrote_or_edited_is_kept(sit):
    learn(sites.taught(sites.table(NEW), NEW)).wrapper.save(WRAPPER)
    own = WRAPPER.read_bytes()
    user = sit(sites.cards(SHOWN))
    assert WRAPPER.read_bytes() == own
    assert user.teach(SHOWN[0], FIELDS[:2])["kept"] == ["kept-1-books.toml"]
    WRAPPER.write_bytes(edited := WRAPPER.read_bytes() + b"# mine\n")
    user.post("undo")
    user.post("undo")
    assert [path.read_bytes() for path in sorted(Path().glob("*books*.toml"))] == [own, edited]
    assert not EXAMPLES.exists()


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        (WRAPPER, "[project]", "is no wrapper"),
        (EXAMPLES, '{"id": "a", "text": "<p>A</p>"}\n{"id": "b", "te', "cannot be read"),
        (EXAMPLES, '{"id": "a", "text": "<p>A</p>", "pointed": {"refused_records": [99]}}', "has no node 99"),
        (EXAMPLES, '{"id": "a", "text": "<p>A</p>", "pointed": {"places": 1}}', "expected a table"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_as_it_is(sit, path, content, said):
    path.write_text(content, encoding="utf-8")
    with pytest.raises(BootstrapError, match=said):
        sit(sites.cards(SHOWN))
    assert path.read_text(encoding="utf-8") == content


def test_mistakes_are_explained_and_change_nothing(sit):
    user = sit(sites.cards(SHOWN), "<div>" * 6000)
    sheet = user.teach(SHOWN[0])
    mistakes = {
        "whole words": lambda: user.mark("part", SHOWN[0]["title"][0][:2]),
        "1 to 60": lambda: user.mark(" ", "Terms"),
        "already": lambda: user.post("rename", page=0, field="year", name="price"),
        "no page 8": lambda: user.post("sheet", page=7),
        "nested": lambda: user.post("sheet", page=1),
        "Choose it again": lambda: user.post("refuse-record", page=0, node=0),
        "nothing to redo": lambda: user.post("undo", redo=True),
    }
    for said, mistake in mistakes.items():
        with pytest.raises(Refused, match=said):
            mistake()
    assert user.post("sheet", page=0) == sheet
    assert [page["records"] for page in user.post("pages")] == [len(SHOWN), None]
    with pytest.raises(BootstrapError, match="Another"), annotate(user.pages, output=WRAPPER):
        pass


def test_the_frames_token_opens_only_the_saved_pages(sit):
    user = sit(sites.cards(SHOWN))
    frames = user.post("frames")
    status, headers, _ = fetch(user.address, f"{frames}0")
    assert status == 200 and headers["Content-Security-Policy"].startswith("sandbox")
    assert {fetch(user.address, frames + path, "{}")[0] for path in ("pages", "quit", "frames")} == {404}


@pytest.mark.parametrize("seed", range(4))
def test_any_clicks_are_on_disk_and_can_all_be_undone(sit, seed):
    chance = random.Random(seed)
    site = [sites.cards, sites.definitions, sites.two_rows, sites.threads][seed]
    user = sit(site(SHOWN[:4]), site(NEW[:3]))
    states = [b""]
    for _ in range(20):
        page = chance.randrange(2)
        text, field = chance.choice(user.pages[page].tree.tagged["text()"]), chance.choice("abc")
        nodes = [row["node"] for row in user.post("sheet", page=page)["rows"]] or [0]
        action = chance.choice(
            [*5 * ["mark"], "refuse", "refuse-record", "confirm-record", "shape", "delete"]
        )
        extent, many = {"start": text.start, "end": text.end}, chance.random() < 0.5
        with suppress(Refused):
            sheet = user.post(
                action, page=page, field=field, extent=extent, node=chance.choice(nodes), many=many
            )
            if sheet["learned"]:
                assert learn(EXAMPLES, method="tree-path").wrapper == Wrapper.load(WRAPPER)
        if (state := saved()) != states[-1]:
            states.append(state)
    assert len(states) > 5
    for state in reversed(states[1:]):
        assert saved() == state
        user.post("undo")
    assert not EXAMPLES.exists() and not WRAPPER.exists()


def test_the_command_needs_no_project_and_its_files_are_not_read_as_pages(tmp_path, command):
    folder = tmp_path / "shop"
    folder.mkdir()
    (folder / "1.html").write_text(source := sites.cards(SHOWN), encoding="utf-16")
    arguments = [sys.executable, "-m", "bootstrap", "annotate", ".", "--type", "book"]
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        user = Pointer(run.stdout.readline().strip(), [Page("1", source)])
        try:
            user.teach(SHOWN[0])
        finally:
            user.post("quit")
        assert "shop.examples.jsonl" in run.stderr.read()
    assert run.returncode == 0
    done = command("wrap", "apply", "shop/shop.toml", "shop", "-o", "-")
    assert [one["type"] for one in json.loads(done.stdout)["templates"]] == len(SHOWN) * ["book"]
    assert "Skipped" not in done.stderr
