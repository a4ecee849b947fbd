"""Add to a sample's findings what was tagged in the rest of the corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bootstrap.document import Passage
from bootstrap.findings import Entry, Findings
from bootstrap.language.letters import singular, squash
from bootstrap.methods import AUTO
from bootstrap.pipeline.learning.provenance.lexicons import LEAST_SCORE, RARITY
from bootstrap.results import Result, Span

EXAMPLES = 3

Sighting = tuple[str, str, Span]  # the spelling, the document's id, and the span


def with_remainder(findings: Findings, results: Sequence[Result], method: str) -> Findings:
    """A classic `method` for lexicons gains no entries, since its own loop is what accepts them."""
    tagged: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.document.id):
        for span in result.spans:
            spelling = " ".join(result.document.text[span.start : span.end].split())
            tagged[span.label, _key(spelling)].append((spelling, result.document.id, span))
    known = [
        replace(entry, mentions=entry.mentions + len(tagged.pop((entry.class_name, _key(entry.phrase)), ())))
        for entry in findings.lexicon
    ]
    last = max((entry.round for entry in known), default=0)
    usual = _usual_scores(known)
    new = [
        _entry(name, some, max(last, 1), usual[name])
        for (name, _), some in tagged.items()
        if name in usual and method == AUTO
    ]
    classes = list(usual)
    # The sort is stable, so near misses keep their order behind the accepted entries.
    entries = sorted(
        [*known, *(entry for entry in new if entry.score >= LEAST_SCORE)],
        key=lambda entry: (classes.index(entry.class_name), -entry.score if entry.accepted else 0),
    )
    note = (
        f"The corpus is large, so the model learned from a sample of {findings.documents:,} documents, and was "
        f"then applied to the other {len(results):,}. Patterns' counts are those of the sample."
    )
    return replace(findings, lexicon=tuple(entries), advice=(*findings.advice, note))


def _key(phrase: str) -> str:
    return squash(singular(phrase))


def _usual_scores(entries: Sequence[Entry]) -> dict[str, float]:
    """The upper quartile of each class's learned entries, which one with less evidence should not outrank."""
    scores: dict[str, list[float]] = {entry.class_name: [] for entry in entries}
    for entry in entries:
        if entry.accepted and entry.source == "learned":
            scores[entry.class_name].append(entry.score)
    return {name: sorted(some)[3 * len(some) // 4] if some else 1.0 for name, some in scores.items()}


def _entry(name: str, sightings: Sequence[Sighting], last: int, most: float) -> Entry:
    [(phrase, _)] = Counter(spelling for spelling, *_ in sightings).most_common(1)
    score = most * sum(span.confidence for *_, span in sightings) / (len(sightings) + RARITY)
    reason = "It is tagged in documents beyond the sample that the model learned from."
    examples = tuple(Passage(id, span.start, span.end) for _, id, span in sightings[:EXAMPLES])
    return Entry(name, phrase, score, "learned", last, len(sightings), reason=reason, examples=examples)
