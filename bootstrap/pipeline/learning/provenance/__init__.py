"""Write down what a run learned, and why, for people to read."""

from collections.abc import Sequence

from bootstrap.findings import Findings, Loop
from bootstrap.pipeline.learning.provenance.advice import advice, seed_problems
from bootstrap.pipeline.learning.provenance.lexicons import lexicon_findings
from bootstrap.pipeline.learning.provenance.patterns import event_findings, relevance_patterns, slot_patterns
from bootstrap.pipeline.learning.provenance.rules import rule_advice, rule_patterns
from bootstrap.pipeline.learning.run import Run
from bootstrap.results import Result

__all__ = ["findings_of"]


def findings_of(run: Run, results: Sequence[Result]) -> Findings:
    entries, class_patterns, lexicon_loops = lexicon_findings(run)
    event_patterns, event_loops = event_findings(run)
    filtering = bool(run.judgments.labels or run.filtered.signals.any())
    filter_loops = [
        Loop("relevance", run.methods["relevance"], run.filtered.fitted.rounds, run.filtered.fitted.stopped)
    ]
    return Findings(
        run.methods,
        len(results),
        sum(len(result.document.text.split()) for result in results),
        tuple(entries),
        (
            *rule_patterns(run),
            *class_patterns,
            *event_patterns,
            *slot_patterns(run),
            *(relevance_patterns(run) if filtering else ()),
        ),
        (*lexicon_loops, *event_loops, *(filter_loops if filtering else ())),
        run.filtered.fitted.telling_words if filtering else (),
        tuple(seed_problems(run)),
        (*advice(run, entries, results), *rule_advice(run)),
    )
