"""The workbench in a real browser."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from bootstrap import Document
from bootstrap.workbench.relearning import Relearner
from tests.bench import Tab, serving

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>'
SCRIPTS = f"👩‍👩‍👧 𝒜 Jose\u0301 Ruiz's\r\nשלום עולם גדול\r\n我爱北京，北京很大。\r{MARKUP}"

BOX = """([words]) => {
  const nodes = document.createTreeWalker(document.getElementById("paper"), NodeFilter.SHOW_TEXT);
  while (!nodes.nextNode().data.includes(words));
  const [range, at] = [new Range(), nodes.currentNode.data.indexOf(words)];
  range.setStart(nodes.currentNode, at);
  range.setEnd(nodes.currentNode, at + words.length);
  return range.getBoundingClientRect().toJSON();
}"""


class Analyst:
    def __init__(self, page, project, address):
        self.page, self.project, self.address = page, project, address
        page.goto(address)
        self.press("")

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false", timeout=30_000)

    def make_class(self, name):
        self.page.keyboard.press("c")
        self.page.locator("#picker-filter").fill(name)
        self.press("Enter")

    def drag(self, words):
        box = self.page.evaluate(BOX, [words])
        middle = box["top"] + box["height"] / 2
        self.page.mouse.move(box["left"] + 1, middle)
        self.page.mouse.down()
        self.page.mouse.move(box["right"] - 1, middle, steps=2)
        self.page.mouse.up()

    def stored(self):
        """What the user has marked, cut from the stored text."""
        with self.project.store() as store:
            yes = sorted(
                (q.document, q.start, q.end, q.class_name)
                for q, y in store.judgments().single_spans.items()
                if y
            )
            return [(store.document(id).text[start:end], name) for id, start, end, name in yes]


@pytest.fixture
def sit(browser, monkeypatch):
    """Open a project's workbench. The page must raise no error, and ask nothing of any other address."""
    monkeypatch.setattr(Relearner, "ask", lambda *_: None)
    faults = []
    with ExitStack() as stack:

        def sit(project):
            address = stack.enter_context(serving(project))
            page = stack.enter_context(browser.new_page())
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: faults.append(dialog.message))
            page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
            return Analyst(page, project, address)

        yield sit
    assert faults == []


def test_correcting_a_document_by_keys_alone(sit, small):
    small.add(Document("next", "Nothing happened."))
    user = sit(small)
    expect(user.page.locator("#paper .marked.guess")).to_have_text("Ana Ruiz")
    user.press("j Shift+ArrowRight ]")
    assert user.stored() == [("Ruiz yesterday", "Victim")]
    user.press("u u Shift+U")
    assert user.stored() == [("Ana Ruiz yesterday", "Victim")]
    user.press("u x Escape ArrowRight 1 c M o b Enter f 3 l j l")  # typed ahead of the saves
    assert user.stored() == [("Rebels", "Mob")]
    other = Tab(user.address, "007")
    assert other.templates() == [["Ana Ruiz", "yesterday", "Rebels"]]
    assert other.clusters() == [["Rebels", "Ana Ruiz", "She"]]

    other.mark("well", "Victim")
    expect(user.page.locator("#paper .marked")).to_have_text(["Rebels", "well"], timeout=30_000)
    user.press("Enter")
    expect(user.page.locator("#tally")).to_have_text("1 of 2 documents done")
    expect(user.page.locator("#title")).to_have_text("next")
    assert small.status().layers == {"spans": 1, "templates": 1, "clusters": 1}
    user.page.reload()
    user.press("")
    user.press("Control+z")
    expect(user.page.locator("#title")).to_have_text("007")
    assert not any(small.status().layers.values())

    user.page.get_by_role("button", name="Remove yesterday").click()
    user.press("?")
    expect(user.page.locator("#help")).to_contain_text("Delete all equal strings")
    assert Tab(user.address, "007").templates() == [["Ana Ruiz", "Rebels"]]
    user.press("Escape")
    user.page.get_by_role("button", name="Quit").click()
    expect(user.page.locator("body")).to_contain_text("Everything is saved")


def test_any_script_from_no_seeds(sit, empty):
    empty.add(Document(MARKUP, SCRIPTS, {"title": MARKUP}))
    user = sit(empty)
    user.press("ArrowRight")
    user.make_class("<b>Имя")
    user.press("Escape ArrowRight ArrowRight ArrowRight Shift+ArrowRight 1")
    user.drag("北京")
    user.press("Shift+Digit1")
    user.drag("לו")  # grows to the word; then left is onward
    user.press("Shift+ArrowLeft 1")
    marked = ["👩‍👩‍👧", "Jose\u0301 Ruiz", "שלום עולם", "北京", "北京"]
    assert user.stored() == [(words, "<b>Имя") for words in marked]

    user.drag("Rui")
    user.make_class("Surname")
    expect(user.page.locator("#paper .nested")).to_have_text("Ruiz")
    user.page.locator("#paper .marked", has_text="北京").first.click()
    # A French keyboard's 2, and a Russian one's Shift+X.
    for key in ({"key": "é", "code": "Digit2"}, {"key": "Ч", "code": "KeyX", "shiftKey": True}):
        user.page.dispatch_event("#paper", "keydown", key)
    user.press("")
    assert user.stored()[2:] == [("Ruiz", "Surname"), ("שלום עולם", "<b>Имя"), ("北京", "<b>Имя")]
    expect(user.page.locator("#paper")).to_contain_text(MARKUP)
    expect(user.page.locator("body :is(img, script, b)")).to_have_count(0)


def test_a_long_document_is_marked_only_in_view_and_not_finished_unseen(sit, empty):
    empty.add(
        Document("long", "Lima 😀 is a city by the sea, and much more could be said of it. " * 3000 + "Quito")
    )
    user = sit(empty)
    user.press("ArrowRight")
    user.make_class("Town")
    user.press("a Enter")
    expect(user.page.locator("#notice")).to_contain_text("not scrolled to the end")
    assert user.page.locator("#paper .marked").count() < 300
    assert empty.status().layers["spans"] == 0
    user.page.evaluate("document.querySelector('#paper').scrollTop = 1e9")
    user.press("Escape")
    expect(user.page.locator("#paper > div").last.locator(".marked").first).to_be_attached()
    user.page.evaluate("document.querySelector('#paper').scrollTop = 1e9")
    user.drag("Quito")
    user.press("1 Enter")
    with empty.store() as store:
        text, spans = store.document("long").text, store.judgments().spans["long"]
    assert [text[span.start : span.end] for span in spans] == ["Lima"] * 3000 + ["Quito"]


def test_a_save_that_fails_is_not_shown_as_made(sit, small):
    user = sit(small)
    user.page.route("**/edit", lambda route: route.abort())
    user.press("j x")
    expect(user.page.locator("#notice.failed")).to_contain_text("Not saved")
    expect(user.page.locator("#paper .marked")).to_have_text("Ana Ruiz")
