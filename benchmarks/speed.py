"""The protocols for speed. A time is given as a ratio to stock spaCy's, which carries across machines."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import quantiles

from benchmarks.data import fold, gold_strings, write_texts
from benchmarks.quality import Figures
from benchmarks.trials import Bench, Trial
from benchmarks.usage import Usage, measure
from bootstrap.downloads import conda_package

STOCK_MODEL = "en_core_web_sm"


def first_learn(bench: Bench, trial: Trial) -> Figures:
    bench.trained(trial)  # fetches the models, which is not part of the time; the other rows reuse it
    project = replace(bench.prepared(trial), cache=bench.new_folder())
    return figures_of(bench, trial, measure(project.command("learn"), project.environment))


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


def wait(bench: Bench, trial: Trial) -> Figures:
    """The 95th percentile of the wait from an answer to the next question."""
    return against_stock(bench, trial, quantiles(bench.trained(trial).waits, n=20, method="inclusive")[-1])


def figures_of(bench: Bench, trial: Trial, usage: Usage) -> Figures:
    return {**against_stock(bench, trial, usage.seconds), "peak_gigabytes": usage.peak_bytes / 1e9}


def against_stock(bench: Bench, trial: Trial, seconds: float) -> Figures:
    stock = _stock_seconds(bench, trial.set)
    return {"seconds": seconds, "stock_seconds": stock, "ratio": seconds / stock}


@cache
def _stock_seconds(bench: Bench, name: str) -> float:
    packages = conda_package(f"spacy-model-{STOCK_MODEL}", "3.8", "leave out the speed rows")
    model = next((packages / STOCK_MODEL).glob(f"{STOCK_MODEL}-*"))
    texts = write_texts(bench.new_folder() / "texts.jsonl", bench.data_set(Trial(name)).split("train"))
    script = Path(__file__).with_name("stock_spacy.py")
    return measure([sys.executable, "-P", str(script), str(model), str(texts)]).seconds
