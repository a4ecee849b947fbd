"""The rows that the page's scripts search, sort and show. Offsets stay in code points."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from bootstrap.document import Document, Passage
from bootstrap.excerpts import merged, quoted, sentence_around, title_of
from bootstrap.explain.chains import Chains
from bootstrap.findings import Entry, Findings, RankedPattern
from bootstrap.report.overview import class_colours
from bootstrap.results import Extent, Result, Template
from bootstrap.task.spec import Task

T = TypeVar("T")
Json = Any

PASSAGE_REACH = 200


@dataclass(frozen=True)
class Limits:
    """What keeps the file small enough to send. The page states each one that is reached."""

    phrases: int = 3000  # for a class
    near_misses: int = 200  # for a class
    patterns: int = 500  # for a class, slot or event
    examples: int = 3  # for a phrase or pattern
    templates: int = 50_000
    documents: int = 10_000  # that are relevant and have no template
    document_characters: int = 50_000
    characters: int = 8_000_000  # of whole documents
    changes: int = 30  # of each kind


@dataclass(frozen=True)
class Tables:
    data: Mapping[str, Json]
    left_out: Mapping[str, int]  # by the name of what was cut


def tables(
    task: Task,
    findings: Findings,
    results: Sequence[Result],
    find: Callable[[str], Document | None],
    limits: Limits,
) -> Tables:
    """`results` need hold only those that are relevant or have a template. `find` reads an example's document."""

    def examples(passages: Sequence[Passage]) -> Json:
        return [_example(document, p) for p in passages[: limits.examples] if (document := find(p.document))]

    entries = [
        *_first((e for e in findings.lexicon if e.accepted), lambda e: e.class_name, limits.phrases),
        *_first((e for e in findings.lexicon if not e.accepted), lambda e: e.class_name, limits.near_misses),
    ]
    patterns = _first(findings.patterns, lambda p: (p.class_name, p.event, p.slot), limits.patterns)
    found = [(result.document.id, template) for result in results for template in result.templates]
    templates = sorted(found, key=lambda pair: -pair[1].confidence)[: limits.templates]
    evidence: dict[str, list[Template]] = defaultdict(list)
    for id, template in templates:
        evidence[id].append(template)
    by_id = {result.document.id: result for result in results}
    others = sorted(
        (r for r in results if r.relevant and r.document.id not in evidence), key=lambda r: -r.relevance
    )
    sources = [*(by_id[id] for id in evidence), *others[: limits.documents]]
    windows = _windows(sources, evidence, limits)
    places = {result.document.id: place for place, result in enumerate(sources)}
    chains = Chains(findings)
    data = {
        "classes": list(class_colours(task, findings).items()),
        "slots": [[event.name, [slot.name for slot in event.slots]] for event in task.events],
        "phrases": [_phrase(entry, chains) | {"examples": examples(entry.examples)} for entry in entries],
        "patterns": [_pattern(pattern) | {"examples": examples(pattern.examples)} for pattern in patterns],
        "documents": [_document(result, cut) for result, cut in zip(sources, windows, strict=True)],
        "templates": [_template(template, places[id]) for id, template in templates],
    }
    left_out = {
        "phrases": len(findings.lexicon) - len(entries),
        "patterns": len(findings.patterns) - len(patterns),
        "templates": len(found) - len(templates),
        "documents": len(others[limits.documents :]),
        "texts": sum(cut != [(0, len(r.document.text))] for r, cut in zip(sources, windows, strict=True)),
    }
    return Tables(data, left_out)


def _first(items: Iterable[T], group: Callable[[T], Hashable], most: int) -> list[T]:
    seen: Counter[Hashable] = Counter()
    kept = []
    for item in items:
        seen[group(item)] += 1
        if seen[group(item)] <= most:
            kept.append(item)
    return kept


def _windows(
    sources: Sequence[Result], evidence: Mapping[str, Sequence[Template]], limits: Limits
) -> list[list[Extent]]:
    """For each document, all of it while there is room, and after that its opening and its evidence."""
    room, windows = limits.characters, []
    for result in sources:
        text = result.document.text
        if len(text) <= min(room, limits.document_characters):
            room -= len(text)
            windows.append([(0, len(text))])
            continue
        extents = [(0, 0)]
        for template in evidence.get(result.document.id, ()):
            extents += [template.sentence, *((filler.start, filler.end) for filler in template.fillers)]
        windows.append(merged(text, (sentence_around(text, extent, PASSAGE_REACH) for extent in extents)))
    return windows


def _figure(value: float) -> float | None:
    return round(value, 3) if math.isfinite(value) else None  # JSON has no NaN


def _example(document: Document, passage: Passage) -> Json:
    return [*quoted(document.text, (passage.start, passage.end)), title_of(document) or document.id]


def _phrase(entry: Entry, chains: Chains) -> dict[str, Json]:
    return {
        "group": entry.class_name,
        "phrase": entry.phrase,
        "score": _figure(entry.score),
        "source": entry.source,
        "round": entry.round,
        "mentions": entry.mentions,
        "accepted": entry.accepted,
        "reason": entry.reason,
        "patterns": entry.patterns,
        "resembles": entry.resembles,
        "chain": [[link.origin.phrase, link.origin.source, link.pattern] for link in chains.to(entry)],
    }


def _pattern(pattern: RankedPattern) -> dict[str, Json]:
    return {
        "pattern": pattern.pattern,
        "group": pattern.class_name,
        "event": pattern.event,
        "slot": pattern.slot,
        "score": _figure(pattern.score),
        "precision": _figure(pattern.precision),
        "count": pattern.count,
        "round": pattern.round,
        "method": pattern.method,
        "source": pattern.source,
        "support": pattern.support,
    }


def _document(result: Result, windows: Sequence[Extent]) -> Json:
    document = result.document
    return {
        "id": document.id,
        "title": title_of(document),
        "date": str(document.metadata.get("date") or ""),
        "relevant": result.relevant,
        "relevance": _figure(result.relevance),
        "length": len(document.text),
        "parts": [[start, end, document.text[start:end]] for start, end in windows],
    }


def _template(template: Template, document: int) -> Json:
    """As arrays, which `templates.js` names again: keys would double the size of the largest table."""
    fillers = [
        [
            f.slot,
            f.name,
            "" if f.value == f.name else f.value,
            f.start,
            f.end,
            _figure(f.confidence),
            f.pattern,
        ]
        for f in template.fillers
    ]
    return [
        document,
        template.event,
        _figure(template.confidence),
        template.modality,
        template.confirmed,
        template.incident,
        template.sentence,
        template.trigger,
        fillers,
    ]
