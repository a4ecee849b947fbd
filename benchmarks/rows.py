"""Every row of the benchmarks, named `suite/set/variant`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import filter as matching
from functools import partial

from benchmarks import audit, discovery, markup, peers, quality, scale, speed, wrappers
from benchmarks.alterations import ALTERATIONS
from benchmarks.quality import Figures
from benchmarks.trials import Bench, Trial
from bootstrap.judgments import KINDS

SPAN_SETS = ("bc5cdr", "wikigold", "jnlpba", "conll2002-es")
TOPICS = {"reuters21578": ("acq", "crude", "grain"), "20newsgroups": ("sci.med", "sci.space", "misc.forsale")}
FILLER_SETS = ("acquisitions", "seminars", "bc5cdr")
CURVE_SETS = ("bc5cdr", "conll2002-es", "acquisitions")
MUC4 = Trial("muc4", draw=0)
SLIPS = 0.1


@dataclass(frozen=True)
class Row:
    name: str
    protocol: Callable[[Bench, Trial], Figures]
    trial: Trial

    def matches(self, pattern: str) -> bool:
        """Each part of the pattern must be a part of the name: `muc4`, `spans/baseline`, `*-answers`."""
        return all(matching(self.name.split("/"), part) for part in pattern.strip("/").split("/"))


def _spans() -> Iterator[Row]:
    for name in SPAN_SETS:
        trial = Trial(name)
        yield Row(f"spans/{name}/baseline", partial(quality.spans, system=quality.seed_lookup), trial)
        yield Row(f"spans/{name}/default", quality.spans, trial)
        for method in ("mutual", "meta", "basilisk"):
            yield Row(f"spans/{name}/{method}", quality.spans, replace(trial, methods=(method, "lookup")))
        yield Row(f"spans/{name}/random-seeds", quality.spans, replace(trial, random_seeds=True))
        yield Row(f"spans/{name}/300-answers", quality.spans, replace(trial, answers=300))
        if name in CURVE_SETS:
            yield from _curves(f"spans/{name}", quality.spans, trial)
            flipped = replace(trial, answers=300, slips=SLIPS)
            yield Row(f"spans/{name}/300-answers-flipped", quality.spans, flipped)


def _curves(name: str, protocol: Callable[[Bench, Trial], Figures], trial: Trial) -> Iterator[Row]:
    yield Row(f"{name}/100-answers", protocol, replace(trial, answers=100))
    for answers in (100, 300):
        yield Row(
            f"{name}/{answers}-random", protocol, replace(trial, answers=answers, random_questions=True)
        )


def _relevance() -> Iterator[Row]:
    for name, topics in TOPICS.items():
        for topic in topics:
            trial = Trial(name, topic)
            yield Row(f"relevance/{topic}/baseline", partial(quality.relevance, system=quality.tf_idf), trial)
            yield Row(f"relevance/{topic}/default", quality.relevance, trial)
            for method in ("naive-bayes", "nb-em"):
                yield Row(f"relevance/{topic}/{method}", quality.relevance, replace(trial, methods=(method,)))
            yield Row(f"relevance/{topic}/100-answers", quality.relevance, replace(trial, answers=100))


def _templates() -> Iterator[Row]:
    for trial in (MUC4, *map(Trial, FILLER_SETS)):
        name, protocol = f"templates/{trial.set}", quality.templates if trial is MUC4 else quality.fillers
        yield Row(f"{name}/baseline", partial(protocol, system=quality.seed_lookup), trial)
        yield Row(f"{name}/default", protocol, trial)
        yield Row(f"{name}/300-answers", protocol, replace(trial, answers=300))
        yield Row(f"{name}/300-answers-flipped", protocol, replace(trial, answers=300, slips=SLIPS))
        if trial is MUC4:
            yield Row(f"{name}/1000-answers", protocol, replace(trial, answers=1000))
        if trial.set in CURVE_SETS:
            yield from _curves(name, protocol, trial)
        for kind in KINDS if trial.set == "acquisitions" else ():
            for answers in (100, 300):
                yield Row(
                    f"{name}/{answers}-{kind}-only", protocol, replace(trial, answers=answers, kind=kind)
                )


def _audits() -> Iterator[Row]:
    for trial in (MUC4, Trial("acquisitions"), Trial("seminars"), Trial("wikigold")):
        for limit in (60, 200):
            yield Row(f"audit/{trial.set}/limit-{limit}", partial(audit.coverage, limit=limit), trial)


def _discovery() -> Iterator[Row]:
    for variant, methods in {"default": (), "c-value": ("c-value",), "nc-value": ("nc-value",)}.items():
        for name in discovery.TERM_SETS:
            yield Row(f"terms/{name}/{variant}", discovery.terms, Trial(name, methods=methods))
        yield Row(
            f"terms/mean/{variant}", discovery.mean_terms, Trial(discovery.TERM_SETS[0], methods=methods)
        )
    yield Row("discovery/bc5cdr/classes", discovery.classes, Trial("bc5cdr"))
    yield Row("discovery/muc4/query", discovery.events, Trial("muc4"))


def _wrappers() -> Iterator[Row]:
    for name in wrappers.SETS:
        trial = Trial(name)
        yield Row(f"wrappers/{name}/autoscraper", wrappers.autoscraper, trial)
        yield Row(f"wrappers/{name}/default", wrappers.accuracy, trial)
        if name == "list-pages":
            yield Row(f"wrappers/{name}/3-records", partial(wrappers.accuracy, records=3), trial)
        for method in ("tree-path", "lr", "hlrt"):
            yield Row(f"wrappers/{name}/{method}", partial(wrappers.accuracy, method=method), trial)
        yield Row(f"wrappers/{name}/roadrunner", wrappers.roadrunner, trial)
        yield Row(f"wrappers/{name}/memory", wrappers.memory, trial)
        yield Row(f"layouts/{name}/unchanged", wrappers.false_alarms, trial)
        for kind in ALTERATIONS:
            yield Row(f"layouts/{name}/{kind}", partial(wrappers.alteration, kind=kind), trial)


ROWS = (
    *_spans(),
    *(Row(*row) for row in markup.rows()),
    *_relevance(),
    *_templates(),
    *_audits(),
    *_discovery(),
    *_wrappers(),
    Row("coreference/ontogum/default", quality.coreference, Trial("ontogum")),
    Row(
        "coreference/ontogum/200-answers",
        quality.coreference,
        Trial("ontogum", answers=200, kind="coreference"),
    ),
    Row("speed/muc4/first-learn", speed.first_learn, MUC4),
    Row("speed/muc4/relearn", speed.relearn, MUC4),
    Row("speed/muc4/more-documents", speed.more_documents, MUC4),
    Row("speed/muc4/extract", speed.extract, MUC4),
    Row("speed/muc4/stream", speed.stream, MUC4),
    Row("speed/muc4/report", speed.report, MUC4),
    *(
        Row(f"speed/muc4/{arguments[0].strip('-')}", partial(speed.start, arguments=arguments), MUC4)
        for arguments in (("--help",), ("status",), ("search", "car bomb"))
    ),
    Row("speed/muc4/discover", discovery.speed, Trial("muc4")),
    Row("speed/bc5cdr/discover", discovery.speed, Trial("bc5cdr")),
    Row("speed/muc4/wait", speed.wait, replace(MUC4, answers=300)),
    *(Row(*row) for row in peers.rows()),
    *(Row(*row) for row in scale.rows()),
)


def select(patterns: Sequence[str]) -> list[Row]:
    """The rows that any pattern matches; all of them if there is no pattern."""
    for pattern in patterns:
        if not any(row.matches(pattern) for row in ROWS):
            raise LookupError(f"No row matches {pattern!r}. --list shows their names.")
    return [row for row in ROWS if not patterns or any(map(row.matches, patterns))]
