"""The figures as a Markdown page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from benchmarks.results import Result
from benchmarks.rows import TOPICS

INTRODUCTION = """\
# Benchmark figures

`python -m benchmarks` writes this page and [benchmarks.json](benchmarks.json). The method, the variants and
the data sets' credits are in [docs/benchmarks.md](../docs/benchmarks.md). Scores are percentages.
"""


@dataclass(frozen=True)
class Suite:
    title: str
    note: str
    columns: Mapping[str, str]  # the heading of each figure


ACCURACY = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
WRAPPER_COSTS = {
    "pages_a_second": "Pages a second",
    "few_megabytes": "MB, 200 pages",
    "many_megabytes": "MB, 2,000 pages",
}
SUITES = {
    "spans": Suite(
        "Lexicons and spans",
        "Except for `random-seeds`, the seeds are each class's ten most frequent gold strings.",
        {"lexicon_precision": "Lexicon precision", **ACCURACY},
    ),
    "markup": Suite(
        "Mark-up",
        "No seeds. A number is the words that are marked, and all are where there is none. `Ratio` is the time of "
        "`learn` on parsed text, against `en_core_web_sm` parsing it.",
        {**ACCURACY, "filler_f1": "Filler F1", "ratio": "Ratio"},
    ),
    "cycle": Suite(
        "Correcting pre-tagged text",
        "Actions over the first 100 training documents. Both sides may mark or delete all equal strings at once, "
        "except in the columns for single spans.",
        {
            "correcting": "Correcting",
            "scratch": "From scratch",
            "share": "Share",
            "correcting_singly": "Correcting singly",
            "scratch_singly": "From scratch singly",
            "share_singly": "Share singly",
        },
    ),
    "relevance": Suite(
        "Relevance",
        "From ten relevant and ten irrelevant documents. A topic's figures are means of three draws.",
        {"average_precision": "Average precision", **ACCURACY},
    ),
    "templates": Suite(
        "Templates",
        "Template F1 for muc4, with its 95% bootstrap interval. Filler F1 for the other sets.",
        {**ACCURACY, "f1_low": "From", "f1_high": "To"},
    ),
    "audit": Suite(
        "Audits",
        "For each figure of an audit: its true value on the training split, how often the 95% intervals of 1,000 "
        "audits held it, and their mean width. `Missed` is a share of the rejected documents.",
        {
            f"{name}{part}": heading or title
            for name, title in {"fill_precision": "Fills", "precision": "Results", "missed": "Missed"}.items()
            for part, heading in {"": "", "_coverage": "Held", "_width": "Width"}.items()
        },
    ),
    "coreference": Suite(
        "Coreference",
        "F1 on exact mentions, without singletons.",
        {"muc": "MUC", "b_cubed": "B-cubed", "ceaf_e": "CEAF-e", "conll": "CoNLL"},
    ),
    "terms": Suite(
        "Terms",
        "On the text of all three splits, against `terms-and-names.txt`. The default's weights were fitted on "
        "these sets: [docs/discovery.md](../docs/discovery.md#terms) says how to score each held out.",
        {"best_precision": "Precision of the best 100", **ACCURACY},
    ),
    "discovery": Suite(
        "Discovered classes and events",
        "On the training text, with no seeds. Purity is that of the best 50 members of the purest of the ten "
        "largest classes. The events sought among the twelve shown are bombing, kidnapping and killing.",
        {"chemical_purity": "Chemicals", "disease_purity": "Diseases", "events_found": "Events found"},
    ),
    "wrappers": Suite(
        "Wrappers",
        "Means over sites. `Values` is F1 on each page's values, whatever their records. Pages a second are of "
        "processor time, but for `memory`, which times the whole command.",
        {"f1": "Filler F1", "values": "Values", **WRAPPER_COSTS},
    ),
    "layouts": Suite(
        "Changed layouts",
        "The share of sites whose wrapper a change harmed, of those that were reported, and of the others that "
        "were. Then F1 of the harmed wrappers on other pages after `wrap repair`, with `--records` and without.",
        {
            "f1": "Filler F1",
            "harmed": "Harmed",
            "detected": "Reported",
            "false_alarms": "False alarms",
            "page_alarms": "On single pages",
            "repaired": "Repaired",
            "repaired_unaided": "Without records",
        },
    ),
    "speed": Suite(
        "Speed",
        "On the training text, against `en_core_web_sm` parsing it in the same run. "
        "`wait` is the 95th percentile. `help`, `status` and `search` are against importing spaCy.",
        {
            "seconds": "Seconds",
            "stock_seconds": "spaCy's seconds",
            "ratio": "Ratio",
            "peak_gigabytes": "Peak GB",
            "f1": "F1",
            "ungated_f1": "F1 with all parsed",
        },
    ),
    "peers": Suite(
        "Peers",
        "Processor seconds on one core. A ratio under 1 means that bootstrap is the faster. `small-text` is the "
        "whole wait between the first question and the hundredth, and `small-text-start` the wait for the first.",
        {
            "seconds": "Seconds",
            "peer_seconds": "Peer's seconds",
            "ratio": "Ratio",
            "f1": "F1",
            "peer_f1": "Peer's F1",
        },
    ),
    "scale": Suite(
        "Scale",
        "Sizes are in words. Past ten million, the texts are altered copies. `learn` includes `add` and the parse; "
        "`extract` reads cached parses. Time and memory are summed over all processes.",
        {
            "processor_seconds": "Processor seconds",
            "per_million": "For a million words",
            "peak_gigabytes": "Peak GB",
            "wait": "Wait",
            "megabytes": "MB",
        },
    ),
    "commands": Suite(
        "Other commands",
        "On the projects of the scale rows. `extract` is of the project's own documents.",
        {"seconds": "Command's seconds", "method_seconds": "Method's seconds"},
    ),
}


COSTS = {
    name
    for suite in ("speed", "peers", "scale", "commands")
    for name in SUITES[suite].columns
    if "f1" not in name
}


def render(results: Mapping[str, Result]) -> str:
    runs = list(dict.fromkeys(map(_run, results.values())))
    parts = [INTRODUCTION]
    for key, suite in SUITES.items():
        rows = [
            [*name.split("/")[1:], *_cells(suite, result.figures), str(runs.index(_run(result)) + 1)]
            for name, result in results.items()
            if name.startswith(f"{key}/")
        ]
        if key == "relevance":
            rows[:0] = [
                ["**mean**", variant, *_cells(suite, mean), ""] for variant, mean in _topic_means(results)
            ]
        if rows:
            table = _table(["Set", "Variant", *suite.columns.values(), "Run"], rows)
            parts.append(f"## {suite.title}\n\n{suite.note}\n\n{table}")
    numbered = [[str(number), *run] for number, run in enumerate(runs, 1)]
    parts.append(f"## Runs\n\n{_table(['Run', 'Date', 'Split', 'Hardware', 'Command'], numbered)}")
    return "\n".join(parts)


def show(name: str, value: float) -> str:
    """Counts are given whole, speed to three digits, and all else in percent."""
    if name.startswith(("correcting", "scratch")):
        return f"{value:,}"
    if name in WRAPPER_COSTS:
        return f"{value:.0f}"
    if name not in COSTS:
        return f"{100 * value:.1f}"
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def _run(result: Result) -> tuple[str, ...]:
    return result.date, result.split, result.hardware, f"`{result.command}`"


def _cells(suite: Suite, figures: Mapping[str, float]) -> list[str]:
    return [show(name, figures[name]) if name in figures else "" for name in suite.columns]


def _topic_means(results: Mapping[str, Result]) -> Iterator[tuple[str, dict[str, float]]]:
    """Only for a variant that has every topic: a mean of some could not be compared."""
    variants = defaultdict(list)
    for name, result in results.items():
        if name.startswith("relevance/"):
            variants[name.rpartition("/")[2]].append(result.figures)
    for variant, topics in variants.items():
        if len(topics) == sum(map(len, TOPICS.values())):
            yield variant, {name: fmean(figures[name] for figures in topics) for name in topics[0]}


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (headings, ["---"] * len(headings), *rows))
