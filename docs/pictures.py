"""Make the manual's pictures from the sample. Needs the dev extra and Chromium: python docs/pictures.py"""

import os
import shutil
import sys
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

import pexpect
import pyte
from playwright.sync_api import sync_playwright

from bootstrap import Project

DOCS = Path(__file__).parent
SAMPLE = DOCS.parent / "corpora" / "sample"
COLUMNS, ROWS = 96, 20
PAPER, INK = "#1c1f26", "#dde1e8"
COLOURS = {
    "black": PAPER,
    "red": "#ef7b7b",
    "green": "#8fd18a",
    "brown": "#e5c07b",
    "blue": "#74b1f0",
    "magenta": "#d19ae8",
    "cyan": "#62c6d1",
    "white": INK,
    "brightblack": "#8a92a0",
}


def first_question(project: Project) -> pyte.Screen:
    """The screen of the real prompt, once it has stopped changing."""
    screen = pyte.Screen(COLUMNS, ROWS)
    arguments = ["-m", "bootstrap", "-q", "-C", str(project.folder.root), "review", "--kind", "template"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    with pexpect.spawn(sys.executable, arguments, env=environment, dimensions=(ROWS, COLUMNS)) as child:
        screen.write_process_input = child.send
        stream = pyte.ByteStream(screen)
        while True:
            try:
                stream.feed(child.read_nonblocking(65536, timeout=1))
            except pexpect.TIMEOUT:
                if "quit" in "".join(screen.display):
                    return screen


def style(cell: pyte.screens.Char) -> str:
    ink, paper = COLOURS.get(cell.fg, INK), COLOURS.get(cell.bg, PAPER)
    if cell.reverse:
        ink, paper = paper, ink
    weight, line = "bold" if cell.bold else "normal", "underline" if cell.underscore else "none"
    return f"color:{ink};background:{paper};font-weight:{weight};text-decoration:{line}"


def as_html(screen: pyte.Screen) -> str:
    lines = (
        "".join(
            f'<span style="{look}">{escape("".join(cell.data for cell in cells))}</span>'
            for look, cells in groupby((screen.buffer[row][column] for column in range(COLUMNS)), style)
        )
        for row in range(ROWS)
    )
    frame = f"background:{PAPER};padding:14px;width:fit-content;font:15px/1.3 'DejaVu Sans Mono',monospace"
    return f'<pre style="{frame}">' + "\n".join(lines) + "</pre>"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        project = Project.init(Path(folder, "attacks"), "terrorism")
        project.add(SAMPLE / "news.jsonl")
        project.label(SAMPLE / "labels.jsonl")
        project.learn()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1100, "height": 820})
        page.goto(project.report().as_uri())
        page.screenshot(path=DOCS / "report.png")
        page.goto("about:blank")
        page.set_content(as_html(first_question(project)))
        page.locator("pre").screenshot(path=DOCS / "prompt.png")
        with project.annotate() as workbench:
            page.set_viewport_size({"width": 1360, "height": 770})
            page.goto(workbench.address)
            page.wait_for_selector("#paper .marked")
            for key in "jyjyjxj":
                page.keyboard.press(key)
            page.wait_for_selector("body[aria-busy=false]")
            page.screenshot(path=DOCS / "annotate.png")


if __name__ == "__main__":
    main()
