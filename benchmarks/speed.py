"""The protocols for speed. A time is given as a ratio to stock spaCy's, which carries across machines."""

import os
import random
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import quantiles

from benchmarks.data import DataSet, Record, fold, gold_strings, read_lines, write_texts
from benchmarks.product import Project
from benchmarks.quality import Figures
from benchmarks.trials import Bench, Trial
from benchmarks.usage import Usage, measure, quickly
from bootstrap.disk.downloads import conda_package
from bootstrap.scoring import score

STOCK_MODEL = "en_core_web_sm"
_UNCACHED = {name: value for name, value in os.environ.items() if name != "BOOTSTRAP_CACHE"}


def first_learn(bench: Bench, trial: Trial) -> Figures:
    """`add` and `learn`, with nothing parsed."""
    bench.trained(trial)  # fetches the models, which is not part of the time; the other rows reuse it
    project, empty = (
        replace(bench.prepared(trial), cache=bench.new_folder()),
        Project(bench.new_folder(), bench.cache),
    )
    empty.run("init", empty.folder)
    adding = measure(empty.command("add", _training_texts(bench, trial.set)))
    learning = measure(project.command("learn"), project.environment)
    return figures_of(bench, trial, replace(learning, seconds=adding.seconds + learning.seconds))


def relearn(bench: Bench, trial: Trial) -> Figures:
    """Swap the first class's last seed for its commonest gold string that is not a seed."""
    data, project = bench.data_set(trial), bench.trained(trial).project.copy(bench.new_folder())
    name, seeds = next(iter(data.task.seeds.items()))
    old = [fold(seed.phrase) for seed in seeds]
    new = next(
        string for string, _ in gold_strings(data.split("train"))[name].most_common() if string not in old
    )
    (project.folder / "seeds" / f"{name}.txt").write_text("\n".join([*old[:-1], new]), encoding="utf-8")
    return figures_of(bench, trial, measure(project.command("learn"), project.environment))


def more_documents(bench: Bench, trial: Trial) -> Figures:
    """`learn` after adding one document in a hundred, which no cache has."""
    data, project = bench.data_set(trial), bench.trained(trial).project.copy(bench.new_folder())
    new = data.split("dev")[: len(data.split("train")) // 100]
    stamped = ({"id": one["id"], "text": f"{one['text']} {time.time_ns()}"} for one in new)
    project.run("add", write_texts(project.folder / "new.jsonl", stamped))
    return figures_of(bench, trial, measure(project.command("learn"), project.environment))


def extract(bench: Bench, trial: Trial) -> Figures:
    """All layers of the training text, as files that the project has not seen."""
    project = bench.trained(trial).project
    command = project.command("extract", _training_texts(bench, trial.set), "-o", "all.jsonl")
    return figures_of(bench, trial, measure(command, _UNCACHED))


def stream(bench: Bench, trial: Trial) -> Figures:
    """`--only templates` on the set's relevant documents, each among nine newsgroup posts. F1 is for the former."""
    gold = [document for document in bench.gold(trial) if document["templates"]]
    others = DataSet(bench.data / "20newsgroups").split("test")
    random.Random(0).shuffle(others)
    mixed = [*gold, *others[: 9 * len(gold)]]
    random.Random(0).shuffle(mixed)
    project, texts = bench.trained(trial).project, write_texts(bench.new_folder() / "stream.jsonl", mixed)
    usage = measure(project.command("extract", texts, "--only", "templates", "-o", "stream.jsonl"), _UNCACHED)
    ids = {document["id"] for document in gold}

    def f1(predicted: list[Record]) -> float:
        scores = score(gold, [document for document in predicted if document["id"] in ids]).templates
        assert scores
        return scores.total.f1

    quality = {
        "f1": f1(read_lines(project.folder / "stream.jsonl")),
        "ungated_f1": f1(bench.predictions(trial)),
    }
    return _ratio(usage.seconds, _stock_seconds(texts)) | {"peak_gigabytes": usage.peak_bytes / 1e9} | quality


def report(bench: Bench, trial: Trial) -> Figures:
    return figures_of(bench, trial, measure(bench.trained(trial).project.command("report")))


def start(bench: Bench, trial: Trial, arguments: tuple[str, ...]) -> Figures:
    """Against the time to import spaCy."""
    command = bench.trained(trial).project.command(*arguments)
    return _ratio(quickly(command), quickly([sys.executable, "-c", "import spacy"]))


def wait(bench: Bench, trial: Trial) -> Figures:
    """The 95th percentile of the wait from an answer to the next question."""
    return against_stock(bench, trial, quantiles(bench.trained(trial).waits, n=20, method="inclusive")[-1])


def figures_of(bench: Bench, trial: Trial, usage: Usage) -> Figures:
    return {**against_stock(bench, trial, usage.seconds), "peak_gigabytes": usage.peak_bytes / 1e9}


def against_stock(bench: Bench, trial: Trial, seconds: float) -> Figures:
    return _ratio(seconds, _stock_seconds(_training_texts(bench, trial.set)))


def _ratio(seconds: float, stock: float) -> Figures:
    return {"seconds": seconds, "stock_seconds": stock, "ratio": seconds / stock}


@cache
def _training_texts(bench: Bench, name: str) -> Path:
    return write_texts(bench.new_folder() / "texts.jsonl", bench.data_set(Trial(name)).split("train"))


@cache
def _stock_seconds(texts: Path) -> float:
    packages = conda_package(f"spacy-model-{STOCK_MODEL}", "3.8", "leave out the speed rows")
    model = next((packages / STOCK_MODEL).glob(f"{STOCK_MODEL}-*"))
    script = Path(__file__).with_name("stock_spacy.py")
    return measure([sys.executable, "-P", str(script), str(model), str(texts)]).seconds
