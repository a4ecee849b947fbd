"""The protocols for mark-up: how good each tagger is, how fast it learns, and how much work pre-tagging saves."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from benchmarks import corrector, crf_baseline, quality, speed
from benchmarks.data import Record, read_lines, write_lines, write_texts
from benchmarks.quality import Figures
from benchmarks.trials import Bench, Trial
from bootstrap.language.models import find_parser
from bootstrap.progress import SILENT

SOME_MARKED = (("wikigold", 1500), ("bc5cdr", 1500), ("bc5cdr", 25_000))
ALL_MARKED = ("wikigold", "seminars")
TAGGERS = ("auto", "lookup", "hmm", "hmm-em", "maxent", "memm", "crf", "tree")
RULE_LEARNERS = ("brill", "whisk", "grid", "srv", "rapier", "crystal", "palka", "liep", "hasten")
RELEARNED_AFTER = (1, 2, 4, 7, 11, 16, 24, 34, 48, 64, 82)  # documents
CORRECTED = 100


def rows() -> Iterator[tuple[str, Callable[[Bench, Trial], Figures], Trial]]:
    baseline = partial(quality.spans, system=crf)
    for name, words in SOME_MARKED:
        yield f"markup/{name}/baseline-{words}", baseline, Trial(name, marked=words)
        yield f"markup/{name}/auto-{words}", quality.spans, Trial(name, marked=words)
    for name in ALL_MARKED:
        yield f"markup/{name}/baseline", baseline, Trial(name, marked=math.inf)
        for method in (*TAGGERS, *RULE_LEARNERS):
            yield f"markup/{name}/{method}", compared, Trial(name, marked=math.inf, methods=(method,))
    yield "cycle/bc5cdr/first-100", cycle, Trial("bc5cdr")
    yield "cycle/bc5cdr/with-seeds", partial(cycle, seeded=True), Trial("bc5cdr")


def crf(bench: Bench, trial: Trial) -> list[Record]:
    data = bench.data_set(trial)
    parser = find_parser(data.task, SILENT).folder
    return crf_baseline.tag(data.marked(trial.marked)[0], bench.gold(trial), parser, bench.new_folder())


def compared(bench: Bench, trial: Trial) -> Figures:
    """Spans, fillers where the set has them, and the time of `learn` once the text is parsed."""
    _parse(bench, replace(trial, methods=()))
    figures = quality.spans(bench, trial)
    if bench.data_set(trial).task.events:
        figures["filler_f1"] = quality.fillers(bench, trial)["f1"]
    return figures | speed.against_stock(bench, trial, bench.trained(trial).seconds)


def cycle(bench: Bench, trial: Trial, seeded: bool = False) -> Figures:
    """The user corrects each document as the latest model tagged it. Typing a seed counts as an action."""
    documents = bench.data_set(trial).split("train")[:CORRECTED]
    project = bench.prepared(trial) if seeded else bench.unseeded(trial)
    seeds = sum(map(len, bench.data_set(trial).task.seeds.values())) if seeded else 0
    counts, file = Counter(correcting=seeds, correcting_singly=seeds), project.folder / "batch.jsonl"
    for first, end in pairwise(
        [0, *(some for some in RELEARNED_AFTER if some < len(documents)), len(documents)]
    ):
        batch = documents[first:end]
        shown: list[Record] = [{"spans": []}] * len(batch)
        if first:
            project.run(
                "label", write_lines(file, ({"id": d["id"], "spans": d["spans"]} for d in documents[:first]))
            )
        if first or seeded:
            project.run("learn")
            project.run(
                "extract", write_texts(file, batch), "-o", tagged := bench.new_folder() / "tagged.jsonl"
            )
            shown = read_lines(tagged)
        for document, predicted in zip(batch, shown, strict=True):
            gold = corrector.spans_of(document)
            for name, start in {"correcting": corrector.spans_of(predicted), "scratch": frozenset()}.items():
                counts[name] += corrector.actions(document["text"], start, gold)
                counts[f"{name}_singly"] += corrector.single_actions(start, gold)
    shares = {f"share{way}": counts[f"correcting{way}"] / counts[f"scratch{way}"] for way in ("", "_singly")}
    return {**counts, **shares}


@cache
def _parse(bench: Bench, trial: Trial) -> None:
    bench.prepared(trial).run("learn", "--method=lookup")
