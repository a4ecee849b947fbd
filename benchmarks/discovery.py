"""The protocols for discovery. The product sees a set's text, and neither its seeds nor its task."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from benchmarks.data import Record, fold, gold_strings, read_lines, write_texts
from benchmarks.product import Project
from benchmarks.quality import Figures
from benchmarks.speed import figures_of
from benchmarks.trials import Bench, Trial
from benchmarks.usage import measure

TERM_SETS = ("acter-corp", "acter-equi", "acter-wind")
BEST_TERMS, LARGEST_CLASSES, BEST_MEMBERS, FIRST_EVENTS = 100, 10, 50, 12
QUERY = "terrorist bombing kidnapping"
WANTED_EVENTS = ({"bomb", "bombing"}, {"kidnap", "kidnapping"}, {"kill", "killing"})  # each by its triggers


@cache
def terms(bench: Bench, trial: Trial) -> Figures:
    folder = bench.data_set(trial).folder
    project = _project(bench, whole_text(folder))
    project.run("discover", *(f"--method={name}" for name in trial.methods))
    project.run("export", "terms", "-o", "terms.jsonl")
    found = [line["term"] for line in read_lines(project.folder / "terms.jsonl")]
    return term_figures(found, gold_terms(folder))


def mean_terms(bench: Bench, trial: Trial) -> Figures:
    each = [terms(bench, Trial(name, methods=trial.methods)) for name in TERM_SETS]
    return {name: fmean(figures[name] for figures in each) for name in each[0]}


def classes(bench: Bench, trial: Trial) -> Figures:
    """For each gold class, the purest of the largest classes. Missing members are wrong."""
    training = bench.data_set(trial).split("train")
    found = sorted(_discover(bench, training)["classes"], key=lambda one: -len(one["members"]))
    return {
        f"{name.lower()}_purity": max(
            sum(fold(member) in strings for member in one["members"][:BEST_MEMBERS]) / BEST_MEMBERS
            for one in found[:LARGEST_CLASSES]
        )
        for name, strings in sorted(gold_strings(training).items())
    }


def events(bench: Bench, trial: Trial) -> Figures:
    found = _discover(bench, bench.data_set(trial).split("train"), "--query", QUERY)["events"]
    triggers = {word for event in found[:FIRST_EVENTS] for word in event["triggers"]}
    return {"events_found": fmean(bool(words & triggers) for words in WANTED_EVENTS)}


def speed(bench: Bench, trial: Trial) -> Figures:
    project = _project(bench, bench.data_set(trial).split("train"))
    project.run("discover")  # parses the text, which is not part of the time
    return figures_of(bench, trial, measure(project.command("discover"), project.environment))


def whole_text(folder: Path) -> list[Record]:
    return [line for split in ("train", "dev", "test") for line in read_lines(folder / f"{split}.jsonl.gz")]


def gold_terms(folder: Path) -> set[str]:
    return set(map(fold, (folder / "terms-and-names.txt").read_text(encoding="utf-8").splitlines()))


def term_figures(found: Sequence[str], gold: set[str]) -> Figures:
    right = [term in gold for term in dict.fromkeys(map(fold, found))]
    return {
        "best_precision": sum(right[:BEST_TERMS]) / BEST_TERMS,
        "precision": sum(right) / max(len(right), 1),
        "recall": sum(right) / len(gold),
        "f1": 2 * sum(right) / (len(right) + len(gold)),
    }


def _project(bench: Bench, documents: Sequence[Record]) -> Project:
    project = Project(bench.new_folder(), bench.cache)
    project.run("init", project.folder)
    project.run("add", write_texts(bench.new_folder() / "texts.jsonl", documents))
    return project


def _discover(bench: Bench, documents: Sequence[Record], *options: str) -> Record:
    return json.loads(_project(bench, documents).run("discover", "--json", *options))
