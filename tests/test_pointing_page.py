"""Point and click, in a real browser."""

import socket
from base64 import b64decode
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from bootstrap.workbench.pages import annotate, app
from bootstrap.wrappers import Page, Wrapper
from tests import sites

BOX = """(words) => {
  const frame = document.querySelector("iframe");
  const nodes = frame.contentDocument.createTreeWalker(frame.contentDocument.body, NodeFilter.SHOW_TEXT);
  const range = frame.contentDocument.createRange();
  while (nodes.nextNode()) {
    const at = nodes.currentNode.data.indexOf(words);
    if (at < 0) continue;
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + words.length);
    if (range.getClientRects().length) break;
  }
  const paper = document.getElementById("paper");
  const { top } = range.getBoundingClientRect();
  if (top < 0 || top > paper.clientHeight - 30) paper.scrollBy(0, top - 150);
  paper.dispatchEvent(new Event("scroll"));
  const [own, outer] = [range.getClientRects()[0], frame.getBoundingClientRect()];
  return [outer.left + own.left, outer.left + own.right, outer.top + own.top + own.height / 2];
}"""
LIT = """(name) => [...(document.querySelector("iframe").contentWindow.CSS.highlights.get(name) ?? [])].map(String)"""
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


class User:
    def __init__(self, page, address):
        self.page, self.address = page, address
        page.goto(address)
        self.press("")

    @property
    def frame(self):
        return self.page.frames[1]

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def click(self, words):
        left, right, middle = self.page.evaluate(BOX, words)
        self.page.mouse.click((left + right) / 2, middle)
        self.press("")

    def drag(self, words):
        left, right, middle = self.page.evaluate(BOX, words)
        self.page.mouse.move(left + 1, middle)
        self.page.mouse.down()
        self.page.mouse.move(right - 1, middle, steps=2)
        self.page.mouse.up()

    def answer(self, text):
        self.page.locator("#picker[open] input").fill(text)
        self.page.keyboard.press("Enter")

    def name(self, field):
        self.page.keyboard.press("c")
        self.answer(field)
        self.press("")

    def table(self):
        rows = self.page.locator("#records tbody tr").all()
        return [row.locator("td").all_text_contents()[1:-1] for row in rows]

    def lit(self, name):
        return self.page.evaluate(LIT, name)


@pytest.fixture
def sit(browser, tmp_path):
    """Open the workbench on pages. It must raise no error."""
    faults = []
    with ExitStack() as stack:

        def sit(*pages):
            workbench = stack.enter_context(annotate(*pages, output=tmp_path / "books.toml"))
            page = stack.enter_context(browser.new_page())
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: faults.append(dialog.message))
            return User(page, workbench.address)

        yield sit
    assert faults == []


def shop(*books):
    items = (
        f"<li class='{kind}'><a href='/{number}'>{title}</a> <span>👩‍👩‍👧 Published: {year}</span></li>"
        for number, (kind, title, year) in enumerate(books)
    )
    return sites.framed(f"<ul>{''.join(items)}</ul>")


def test_clicks_make_a_wrapper_and_corrections_change_it(sit, tmp_path):
    first = shop(
        ("new", "Dune <b>Messiah</b>", 1969),
        ("new", "Emma", 1815),
        ("new used", "Ulysses", 1922),
        ("new", "Kim", 1901),
    )
    second = shop(("new", "Solaris", 1961), ("new used", "Beloved", 1987), ("new", "&lt;i&gt;Ubik", 1969))
    user = sit(Page("first", first), Page("second", second))
    user.click("Messiah")
    user.name("title")
    assert (user.lit("own0"), user.lit("guess0")) == (["Dune Messiah"], ["Emma", "Ulysses", "Kim"])
    user.drag("81")  # which grows to the whole number, in another record
    user.name("year")
    user.click("Emma")
    user.page.keyboard.press("a")
    user.answer("href")
    user.answer("link")
    user.press("")
    assert user.table()[:2] == [["Dune Messiah", "1969", "/0"], ["Emma", "1815", "/1"]]
    assert user.lit("guess1") == ["1969", "1922", "1901"]

    user.page.get_by_label("Refuse record 3").click()
    user.press("n")
    assert user.table() == [["Solaris", "1961", "/0"], ["<i>Ubik", "1969", "/2"]]
    expect(user.page.locator("#tally")).to_have_text("5 records on 2 pages")
    user.press("u")
    assert [row[0] for row in user.table()] == ["Dune Messiah", "Emma", "Ulysses", "Kim"]
    user.press("Shift+U")
    user.page.get_by_label("Rename year").click()
    user.answer("published")
    user.page.get_by_label("Delete link").click()
    user.press("n")
    user.page.reload()
    user.press("")
    assert user.table() == [["Solaris", "1961"], ["<i>Ubik", "1969"]]
    user.page.get_by_text("Quit").click()
    expect(user.page.locator(".farewell")).to_be_visible()
    found = sites.values(Wrapper.load(tmp_path / "books.toml"), second)
    assert found[0] == {"title": ["Solaris"], "published": ["1961"]} and len(found) == 2


def test_keys_alone_reach_what_the_page_hides_or_has_far_down(sit):
    source = (
        "<h1>Dune</h1><p hidden><b>Code:</b> X12</p><div style='height: 3000px'></div><p>The <i>end</i></p>"
    )
    user = sit(Page("page", source))
    user.press("ArrowRight Enter t Enter ArrowRight w")
    expect(user.page.locator("#notice")).to_contain_text("The end")
    assert user.frame.evaluate("scrollY") > 2000
    user.press("Escape s ArrowRight ArrowRight ArrowRight c c Enter")
    assert user.table() == [["Dune", "X12"]]
    user.press("j x")
    assert user.table() == [["X12"]]


def test_a_page_is_shown_with_the_styles_and_pictures_saved_beside_it_and_no_others(sit, tmp_path):
    (tmp_path / "My shop_files").mkdir()
    (tmp_path / "My shop_files" / "main.css").write_text("body.shop h1 { color: rgb(1, 2, 3) }")
    (tmp_path / "My shop_files" / "dot.png").write_bytes(b64decode(DOT))
    (tmp_path / "private.css").write_text("body.shop h1 { color: red }")
    links = (
        "./My%20shop_files/main.css",
        "private.css",
        "My shop_files/../private.css",
        tmp_path / "private.css",
    )
    head = "".join(f'<link rel="stylesheet" href="{link}">' for link in links)
    (tmp_path / "My shop.html").write_text(
        f'{head}<body class=shop><h1>Dune</h1><img src="My shop_files/dot.png">'
    )
    user = sit(tmp_path / "My shop.html")
    expect(user.frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    assert user.frame.evaluate("document.images[0].naturalWidth") == 1


def restless(outside):
    """A page that does all that pages do to reach their sites."""
    links = (
        "stylesheet",
        "preconnect",
        "dns-prefetch",
        "prefetch",
        "prerender",
        "icon",
        "preload' as='image",
    )
    return f"""<!doctype html><html><head><base href="{outside}/"><meta http-equiv=refresh content="0; url={outside}">
        {"".join(f"<link rel='{rel}' href='{outside}/link'>" for rel in links)}
        <style>@import "{outside}/css"; @font-face {{ font-family: f; src: url({outside}/font) }}
        h1 {{ font-family: f; background: url({outside}/back), url(here) }}</style>
        <script src="{outside}/js"></script><script>document.title = "ran"; fetch("{outside}")</script></head>
        <body onload="alert(1)" background="{outside}/body"><h1 style="cursor: url({outside}/c), auto">Dune</h1>
        <a href="{outside}/a" ping="{outside}/ping" target=_top>Leave</a> <a href="javascript:alert(2)">Run</a>
        <form action="{outside}"><button>Send</button><input type=image src="{outside}/i" autofocus></form>
        <img src="{outside}/img" srcset="{outside}/set 2x" onerror="alert(3)"><iframe src="{outside}/frame"></iframe>
        <object data="{outside}/o"></object><embed src="{outside}/e">
        <video src="{outside}/v" poster="{outside}/p"></video>
        <svg><image href="{outside}/svg"/><style>&lt;/style&gt;&lt;iframe src="{outside}/out"&gt;</style></svg>
        <noscript><meta http-equiv=refresh content="0; url={outside}"></noscript>"""


@pytest.fixture
def outside():
    """An address of our own, to which nothing may even connect."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_saved_page_runs_nothing_reaches_nothing_and_never_sees_the_token(outside, sit):
    user = sit(Page("page", restless(outside)))
    token = user.address.split("/")[3]
    for _ in ("styled", "plain"):
        address = user.frame.url
        for words in ("Leave", "Run", "Send"):
            user.click(words)
            assert user.lit("chosen") == [words]
        assert user.frame.url == address and len(user.page.frames) == 2
        assert (
            user.frame.locator("script, link, iframe, form, base, [http-equiv], [onload], [onerror]").count()
            == 0
        )
        known = user.frame.evaluate(
            "[document.URL, document.referrer, document.baseURI, document.title].join()"
        )
        assert token not in known + user.frame.content() and "ran" not in user.frame.title()
        user.press("s")


def test_the_frame_alone_stops_scripts_and_requests(outside, sit, monkeypatch):
    """As if the sanitiser had let them through."""
    source = f"""<html data-look=plain><script>document.title = "ran"</script><img src="{outside}" onerror="alert(1)">
        <link rel=stylesheet href="{outside}"><meta http-equiv=refresh content="0; url={outside}">"""
    monkeypatch.setattr(app, "displayed", lambda *_, **__: source)
    user = sit(Page("page", "<p>Dune</p>"))
    assert user.frame.locator("script").count() == 1 and user.frame.title() == ""
