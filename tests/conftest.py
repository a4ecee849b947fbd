import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from bootstrap import Project
from tests import handmade

SAMPLE = Path(__file__).parents[1] / "corpora" / "sample"
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def pytest_configure():
    """A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    """`main` sets this for its child processes, which must not reach the next test's."""
    monkeypatch.setenv("PYTHONSAFEPATH", "")


@pytest.fixture(scope="session")
def sample():
    """The folder of news.jsonl and labels.jsonl."""
    return SAMPLE


@pytest.fixture(scope="session")
def learned_once(tmp_path_factory):
    """The terrorism pack, learned on the sample and its labels. Only read it; change `learned` instead."""
    project = Project.init(tmp_path_factory.mktemp("learned") / "attacks", "terrorism")
    project.add(SAMPLE / "news.jsonl")
    project.label(SAMPLE / "labels.jsonl")
    project.learn()
    return project


@pytest.fixture
def learned(learned_once, tmp_path):
    """This test's own copy of the learned project, cache included."""
    return Project(shutil.copytree(learned_once.folder.root, tmp_path / "attacks"))


@pytest.fixture
def empty(tmp_path):
    """A project with no seeds and no documents."""
    return Project.init(tmp_path / "empty")


@pytest.fixture
def small(tmp_path):
    """A project whose run is written out in handmade.py, so that a test knows every value in it."""
    return handmade.project(tmp_path / "small")


@pytest.fixture
def command(tmp_path):
    """Run the real command in a process of its own, and check that it shows no traceback."""

    def run(*arguments, input="", status=0, **options):
        done = subprocess.run(
            [sys.executable, "-m", "bootstrap", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            **options,
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("neither Chromium nor Chrome is installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
