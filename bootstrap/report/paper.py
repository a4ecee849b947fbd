"""A short methods-and-results section for a paper. Every statement in it is a fact of the stored run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from bootstrap.audit import wording
from bootstrap.audit.estimates import Estimate
from bootstrap.findings import Findings
from bootstrap.judgments import ANSWER_KINDS, Judgments
from bootstrap.methods import AUTO, METHODS
from bootstrap.phrasing import counted
from bootstrap.results import Result
from bootstrap.task.spec import Task

STAGES = {
    "relevance": "Document filtering",
    "lexicon": "Lexicon learning",
    "patterns": "Pattern learning",
    "tagging": "Tagging",
    "coreference": "Coreference",
    "merging": "Template merging",
}
# The published methods that each stage's default is built on.
FOUNDATIONS = {"relevance": "nb-em", "patterns": "exdisco", "coreference": "sieve", "merging": "unify"}


@dataclass(frozen=True)
class Paper:
    methods: Sequence[str]  # paragraphs
    results: Sequence[str]
    unlearned: bool  # some of the judgments that it counts came after the run


def paper(
    task: Task,
    findings: Findings,
    results: Sequence[Result],
    dates: Iterable[str],
    judgments: Judgments,
    audit: Estimate | None,
    unlearned: bool,
) -> Paper:
    methods = (_inputs(task, findings, dates, judgments), _stages(task, findings))
    outcome = (_yield(task, findings, results), _audit(audit))
    return Paper([" ".join(part) for part in methods], [" ".join(part) for part in outcome], unlearned)


def _inputs(task: Task, findings: Findings, dates: Iterable[str], judgments: Judgments) -> Iterator[str]:
    days = {date[:10] for date in dates}
    period = f", dated {min(days)} to {max(days)}," if len(days) > 1 else ""
    yield (
        f"We analysed {counted(findings.documents, 'document')} ({counted(findings.words, 'word')}){period} "
        f"with bootstrap {version('bootstrap-ie')}, a weakly supervised information extraction system."
    )
    seeds = {name: sum(not seed.negative for seed in own) for name, own in task.seeds.items()}
    if any(seeds.values()):
        yield f"It was given {counted(sum(seeds.values()), 'seed phrase')} ({_each(seeds.items())})."
    if task.events:
        triggers = sum(len(event.triggers) for event in task.events)
        yield (
            f"The task defined {counted(len(task.events), 'event type')} "
            f"({_series([event.name for event in task.events])}) with {counted(triggers, 'trigger')}."
        )
    kinds = Counter(question.kind for question in judgments.answers)
    if kinds:
        by_kind = [
            f"{kinds[kind]:,} on {kind}{'s' * (kind != 'coreference')}"
            for kind in ANSWER_KINDS
            if kinds[kind]
        ]
        yield f"It received {counted(kinds.total(), 'judgment')}: {_series(by_kind)}."
    if annotated := {*judgments.spans, *judgments.templates, *judgments.clusters}:
        yield f"Full annotations were supplied for {counted(len(annotated), 'document')}."
    elif not kinds:
        yield "It received no labels or other judgments."


def _stages(task: Task, findings: Findings) -> Iterator[str]:
    described = {(method.stage, method.name): method for method in METHODS}
    used = dict.fromkeys(("lexicon", "tagging"), bool(findings.lexicon))
    used |= dict.fromkeys(("coreference", "merging"), bool(task.events))
    used["terms"] = False  # `learn` only notes the method, for `export terms`
    used["patterns"] = any(pattern.class_name is None for pattern in findings.patterns)
    for stage, name in findings.methods.items():
        if not used.get(stage, True) or (method := described.get((stage, name))) is None:
            continue
        basis = described.get((stage, FOUNDATIONS.get(stage, ""))) if name == AUTO else None
        which = "the default method" if method.name == AUTO else f"the method {method.name}"
        source = method.source or (basis and f"after {basis.source}")
        summary = method.summary.replace("`", "")
        summary = summary[0].lower() + summary[1:] if summary[1:3].islower() or summary[1] == " " else summary
        yield f"{STAGES.get(stage, stage.capitalize())} used {which}{f' ({source})' if source else ''}: {summary}"
        for loop in findings.loops:
            if loop.stage == stage and loop.rounds:
                yield f"It ran for {counted(len(loop.rounds), 'round')}."


def _yield(task: Task, findings: Findings, results: Sequence[Result]) -> Iterator[str]:
    learned = Counter(e.class_name for e in findings.lexicon if e.accepted and e.source == "learned")
    gains = [f"{counted(learned.total(), 'phrase')} ({_each(learned.items())})"] if learned else []
    gains.append(counted(len(findings.patterns), "pattern"))
    relevant = counted(sum(result.relevant for result in results), "document")
    yield f"The system learned {_series(gains)}, and found {relevant} relevant."
    templates = [template for result in results for template in result.templates]
    if task.events:
        events = Counter(template.event for template in templates).most_common()
        incidents = len({template.incident for template in templates if template.incident})
        grouped = f", which it grouped into {counted(incidents, 'incident')}" if incidents else ""
        yield f"It filled {counted(len(templates), 'template')}{f' ({_each(events)})' if events else ''}{grouped}."


def _audit(audit: Estimate | None) -> Iterator[str]:
    if audit is None:
        yield "The accuracy of these results was not measured."
        return
    if audit.replaced_by:
        yield (
            f"We audited a random sample from an earlier run, made with {counted(audit.answers, 'judgment')}; "
            "the final model also learned from the audit's answers, and was not itself audited."
        )
    else:
        yield "We audited a random sample of these results."
    for said in wording.statements(audit):
        yield f"An estimated {said.value} {said.meaning} ({said.interval}; {said.basis})."
    clustering = (
        ", at the effective sample size for fills clustered by template" if audit.fill_precision else ""
    )
    yield f"Intervals are Wilson score intervals with a finite population correction{clustering}."
    if audit.skipped:
        yield f"The estimates leave out {counted(audit.skipped, 'undecided item')}."


def _each(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts)


def _series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
