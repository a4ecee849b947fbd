"""The protocols for scale: one mixed corpus at three sizes, learned with the `terrorism` pack."""

import random
import time
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from statistics import quantiles
from typing import Any

import bootstrap
from benchmarks.data import DataSet, Record, write_texts
from benchmarks.product import Project
from benchmarks.quality import Figures
from benchmarks.trials import Bench, Trial
from benchmarks.usage import Usage, measure, quickly
from bootstrap import demo

SETS = ("muc4", "reuters21578", "20newsgroups", "jnlpba", "bc5cdr", "gum", "acter-wind", "acter-corp")
SIZES = {"0.2M": 200_000, "2M": 2_000_000, "20M": 20_000_000}
QUESTIONS = 100
DROPPED = 7  # a copy lacks every so-manyth word, which makes it new to the cache and no near-copy

# Each command, and its method. Those that parse or ask questions have rows of their own.
COMMANDS: dict[str, tuple[tuple[str, ...], Callable[[bootstrap.Project], Any]]] = {
    "status": (("status",), lambda project: project.status()),
    "search": (("search", "car bomb"), lambda project: project.search("car bomb", limit=50)),
    "words": (("words",), lambda project: project.words(50)),
    "contexts": (("contexts",), lambda project: project.contexts(limit=10)),
    "explain": (("explain", "bomb"), lambda project: project.explain("bomb")),
    "report": (("report",), lambda project: project.report()),
    "export": (
        ("export", "lexicon", "-o", "lexicon.csv"),
        lambda p: p.export("lexicon", p.folder.root / "l.csv"),
    ),
    "extract": (("extract", "-o", "own.jsonl"), lambda p: p.extract().save(p.folder.root / "own.jsonl")),
}


def rows() -> Iterator[tuple[str, Callable[[Bench, Trial], Figures], Trial]]:
    trial = Trial(SETS[0])
    for size in SIZES:
        for name, protocol in {
            "learn": learn,
            "extract": extract,
            "review": review,
            "report": report,
        }.items():
            # Extracting is a stream, so the largest would show nothing that `learn` has not.
            if (size, name) != ("20M", "extract"):
                yield f"scale/{size}/{name}", lambda bench, _, p=protocol, s=size: p(bench, s), trial
    for size in ("0.2M", "2M"):
        for name in COMMANDS:
            yield f"commands/{size}/{name}", lambda bench, _, n=name, s=size: command(bench, s, n), trial


def learn(bench: Bench, size: str) -> Figures:
    """`add` and the first `learn`."""
    return _figures(size, *_learned(bench, size)[1:])


def extract(bench: Bench, size: str) -> Figures:
    """The smallest project's model, on a file whose parses are in the larger project's cache."""
    small, large = _learned(bench, "0.2M")[0], _learned(bench, size)[0]
    return _figures(
        size, measure(small.command("extract", _texts(bench, size), "-o", "out.jsonl"), large.environment)
    )


def review(bench: Bench, size: str) -> Figures:
    """The answers are guesses, and are never learned from: the review is killed before it ends."""
    project, chance = _learned(bench, size)[0].copy(bench.new_folder()), random.Random(0)
    waits = project.review(lambda _: chance.choice("yn"), 10 * QUESTIONS, stop_after=QUESTIONS)
    return {"wait": quantiles(waits, n=20, method="inclusive")[-1]}


def report(bench: Bench, size: str) -> Figures:
    project = _learned(bench, size)[0]
    figures = _figures(size, measure(project.command("report"), project.environment))
    return figures | {"megabytes": (project.folder / "reports" / "index.html").stat().st_size / 1e6}


def command(bench: Bench, size: str, name: str) -> Figures:
    project, (arguments, method) = _learned(bench, size)[0], COMMANDS[name]
    opened = bootstrap.Project(project.folder)
    method(opened)  # its imports are the command's cost, and not the method's
    started = time.perf_counter()
    method(opened)
    return {
        "method_seconds": time.perf_counter() - started,
        "seconds": quickly(project.command(*arguments), 1),
    }


@cache
def _learned(bench: Bench, size: str) -> tuple[Project, Usage, Usage]:
    project = Project(bench.new_folder(), bench.new_folder())
    project.run("init", project.folder, "--from", "terrorism")
    added = measure(project.command("add", _texts(bench, size)), project.environment)
    return project, added, measure(project.command("learn"), project.environment)


@cache
def _texts(bench: Bench, size: str) -> Path:
    def documents() -> Iterator[Record]:
        words = 0
        for number, text in enumerate(_endless(bench)):
            if words >= SIZES[size]:
                return
            words += len(text.split())
            yield {"id": str(number), "text": text}

    return write_texts(bench.new_folder() / "texts.jsonl", documents())


def _endless(bench: Bench) -> Iterator[str]:
    """The real texts in a random order, and then altered copies of them."""
    texts = [document.text for document in demo.news(full=True)]
    for name in SETS:
        data = DataSet(bench.data / name)
        texts += [one["text"] for split in ("train", "dev", "test") for one in data.split(split)]
    random.Random(0).shuffle(texts)
    yield from texts
    for copy in count():
        for text in texts:
            yield " ".join(word for place, word in enumerate(text.split(" ")) if (place + copy) % DROPPED)


def _figures(size: str, *usages: Usage) -> Figures:
    processor = sum(usage.processor_seconds for usage in usages)
    return {
        "processor_seconds": processor,
        "per_million": processor / SIZES[size] * 1e6,
        "peak_gigabytes": max(usage.peak_bytes for usage in usages) / 1e9,
    }
