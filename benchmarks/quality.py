"""The protocols for quality. Each gives one row's figures, as fractions."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from benchmarks import baselines
from benchmarks.data import Record, gold_strings
from benchmarks.measures import f1_interval, lexicon_precision
from benchmarks.trials import Bench, Trial
from bootstrap.scoring import score
from bootstrap.scoring.tally import Tally

Figures = dict[str, float]
System = Callable[[Bench, Trial], list[Record]]

DRAWS = (0, 1, 2)

product: System = Bench.predictions


def seed_lookup(bench: Bench, trial: Trial) -> list[Record]:
    return baselines.seed_lookup(bench.data_set(trial).task, bench.gold(trial))


def tf_idf(bench: Bench, trial: Trial) -> list[Record]:
    assert trial.draw is not None
    data = bench.data_set(trial)
    return baselines.tf_idf(data.split("train"), data.labels(trial.draw), bench.gold(trial))


def spans(bench: Bench, trial: Trial, system: System = product) -> Figures:
    scores = score(bench.gold(trial), system(bench, trial)).spans
    assert scores
    figures = _figures(scores.total)
    # Answers and marks move the best phrases out of the learned ones, so the measure would punish them.
    if system is product and not (trial.answers or trial.marked):
        gold = gold_strings(bench.data_set(trial).split("train"))
        figures["lexicon_precision"] = lexicon_precision(bench.lexicon(trial), gold)
    return figures


def relevance(bench: Bench, trial: Trial, system: System = product) -> Figures:
    gold, draws = bench.gold(trial), []
    for draw in DRAWS:
        scores = score(gold, system(bench, replace(trial, draw=draw))).labels
        assert scores and scores.average_precision is not None
        draws.append({"average_precision": scores.average_precision, **_figures(scores.total)})
    return {name: fmean(figures[name] for figures in draws) for name in draws[0]}


def templates(bench: Bench, trial: Trial, system: System = product) -> Figures:
    scores = score(bench.gold(trial), system(bench, trial)).templates
    assert scores
    low, high = f1_interval(scores.documents.values())
    return {**_figures(scores.total), "f1_low": low, "f1_high": high}


def fillers(bench: Bench, trial: Trial, system: System = product) -> Figures:
    scores = score(bench.gold(trial), system(bench, trial)).templates
    assert scores
    return _figures(scores.fillers)


def coreference(bench: Bench, trial: Trial) -> Figures:
    scores = score(bench.gold(trial), product(bench, trial)).clusters
    assert scores
    return {**{name: tally.f1 for name, tally in scores.measures.items()}, "conll": scores.f1}


def _figures(tally: Tally) -> Figures:
    return {"precision": tally.precision, "recall": tally.recall, "f1": tally.f1}
