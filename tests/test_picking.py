"""From what was discovered to seeds and bootstrap.toml: by options, in a terminal, and as the report shows it."""

import sys
from itertools import combinations
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootstrap import BootstrapError, Document
from bootstrap.discovered import Discovered, Example, FoundClass, FoundEvent, FoundSlot, Suggestion, Term
from bootstrap.disk.decoding import read_text
from bootstrap.report.discovery import discovery
from bootstrap.task.spec import Event, Slot
from tests.test_report import visit  # noqa: F401
from tests.test_review_prompt import Terminal

MARKUP = "<img src=x onerror=alert(1)>\x1b[2J"
VEHICLES = ("car", "van", "bus", "Ford, Inc, Ltd, Co", "# 7 tram", '"Año" truck')
SLOTS = (
    FoundSlot("object", ("Car",), 9, ("van",), ("van", "lorry")),
    FoundSlot("según", ("@person", "@organization"), 4, ("Ana",), ()),
    FoundSlot("on", ("@date",), 3, ("Monday",), ()),
)
EXAMPLE = Example("a", f"Thieves {MARKUP} ", "stole", " a van.")
FOUND = Discovered(
    *("auto", None, 1, 1, 5, None),
    terms=(Term(("van", MARKUP), 0.9, 3),),
    classes=(
        FoundClass(1, "Car", VEHICLES, 20, (0, 0)),
        FoundClass(2, "Tool", ("saw", "drill", MARKUP), 9, (1, 0)),
    ),
    events=(FoundEvent(1, "steal", ("steal", "make off"), 9, 4, SLOTS, (("steal [Car]", 9),), (EXAMPLE,)),),
    suggestions=(Suggestion("rivals", "Boat", ("Car",)),),
)


@pytest.fixture
def project(empty):
    empty.add(Document("a", "Thieves stole a van."))
    with empty.store() as store:
        store.save_discovered(FOUND)
    return empty


def seeds(project):
    return {name: tuple(seed.phrase for seed in own) for name, own in project.task.seeds.items()}


def files(project):
    return {
        path: path.read_bytes() for kind in ("*.txt", "*.toml") for path in project.folder.root.rglob(kind)
    }


def test_an_event_uses_a_class_that_is_picked_with_it_and_a_second_pick_changes_nothing(project, command):
    assert (
        "seeds/Vehículo.txt" in command("-C", "empty", "discover", "--class=car=Vehículo", "--event=1").stdout
    )
    assert seeds(project) == {"Vehículo": VEHICLES}
    slots = (
        Slot("Vehículo", ("Vehículo",)),
        Slot("Según", SLOTS[1].classes),
        Slot("Date", ("@date",), max=1),
    )
    assert project.task.events == (Event("steal", ("steal", "make off"), slots),)
    before, again = files(project), project.pick(1, 1)
    assert (files(project), len(again.kept)) == (before, 2)


def test_a_slot_with_no_class_gets_its_own_fillers_as_seeds(project):
    project.pick(events=["1=theft", "1=robbery"])
    assert {name: own[:3] for name, own in seeds(project).items()} == {"TheftObject": ("van", "lorry", "car")}
    assert [event.slots[0].classes for event in project.task.events] == [("TheftObject",)] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_what_the_user_wrote_stays(project, encoding, ending):
    root = project.folder.root
    own = ending.join(["# Mi tarea: el año pasado, en España", "[events.sale]", 'triggers = ["sell"]  # más'])
    (root / "bootstrap.toml").write_bytes(own.encode(encoding))
    (root / "seeds" / "tool.txt").write_bytes(b"hammer")
    project.pick(2, 1)
    text = read_text(root / "bootstrap.toml")
    assert text.startswith(own) and text.count("\n") == text.count(ending)
    assert [event.name for event in project.task.events] == ["sale", "steal"]
    assert (root / "seeds" / "tool.txt").read_bytes() == b"hammer" and "Tool2" in seeds(project)


@pytest.mark.parametrize(
    ("task", "choice", "message"),
    [
        ("", "9", "from 1 to 2"),
        ("", "2=../up", "cannot be a name"),
        ("", "2=NUL", "cannot be a name"),
        ("", "2=", "cannot be a name"),
        ("", "2=CAR", "already has a class"),
        ("events = { sale = {} }", "2", "Nothing was changed"),
    ],
)
def test_one_wrong_choice_writes_nothing(project, task, choice, message):
    (project.folder.root / "bootstrap.toml").write_text(task)
    before = files(project)
    with pytest.raises(BootstrapError, match=message):
        project.pick([1, choice], [1])
    assert files(project) == before


def test_numbers_keep_their_meaning_when_documents_are_added(project):
    project.add(["More text."])
    assert "have been added" in project.discover(reuse=True).notes[-1]
    assert list(project.pick(2).classes) == ["Tool"]


def test_an_empty_list_is_not_reused(empty):
    empty.add(Document("a", " "))
    empty.discover()
    empty.add(Document("b", "?"))
    assert empty.discover(reuse=True).documents == 2


def test_picking_in_a_terminal(project):
    terminal = Terminal(
        [sys.executable, "-m", "bootstrap", "-C", str(project.folder.root), "discover", "--pick"]
    )
    terminal.press("", "[ ] event 1 steal", "object: Car (9: van)", "stole a van.", "space pick")
    terminal.press(" \t", "[x] event 1", "6 phrases")
    terminal.press("rno way\r", "cannot be a name")
    terminal.press("\x15Vehicle\r", "[x] class 1 Vehicle", "2 picked")
    terminal.press("j ", "3 picked", "drill, <img")
    terminal.press(" \r", "Added to the task")
    assert terminal.finish() == 0
    assert list(seeds(project)) == ["Vehicle"] and project.task.events[0].slots[0].classes == ("Vehicle",)


def test_quitting_writes_nothing_and_a_script_is_told_of_the_options(project, command):
    before = files(project)
    terminal = Terminal(
        [sys.executable, "-m", "bootstrap", "-C", str(project.folder.root), "discover", "--pick"]
    )
    terminal.press("", "0 picked")
    terminal.press(" q", "Nothing was added")
    assert terminal.finish() == 0 and files(project) == before
    assert "--class N" in command("-C", "empty", "discover", "--pick", status=1).stderr


def test_the_report_needs_only_discovery_and_keeps_text_as_text(project, visit):  # noqa: F811
    page = visit(project.report())
    page.locator(".map a").last.click()
    assert "saw, drill, <img src=x" in page.locator(":target").inner_text()
    page.get_by_text("Patterns and examples").click()
    assert page.locator("blockquote mark").inner_text() == "stole"
    assert page.locator("img").count() == 0 and "Classes that may rival Boat: Car" in page.inner_text("main")


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(4, 400), st.floats(-1, 1), st.floats(-1, 1)), min_size=1, max_size=54))
def test_no_two_circles_of_the_map_overlap(shapes):
    classes = tuple(FoundClass(1, "A", ("a",) * size, size, (x, y)) for size, x, y in shapes)
    bubbles = discovery(Discovered("auto", None, 1, 1, 1, None, classes=classes)).bubbles
    assert all(dist((a.x, a.y), (b.x, b.y)) >= a.radius + b.radius for a, b in combinations(bubbles, 2))
