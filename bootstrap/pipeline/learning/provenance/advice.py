"""What is wrong with the seeds, and what would help most."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache

import numpy as np

from bootstrap.arrays import best_first, locate
from bootstrap.findings import Entry, SeedProblem
from bootstrap.lexicon.likeness import strays
from bootstrap.phrasing import counted
from bootstrap.pipeline.learning.run import Run
from bootstrap.results import Result
from bootstrap.task.rules.names import created_classes
from bootstrap.task.spec import Seed

MOST_NAMED = 25  # missing seeds of one class; a longer list is a dictionary, which is expected to miss
MOST_COMPARED = 4000
FEW_WORDS = 100_000
FEW_SEEDS = 5
FEW_LABELS = 10


def seed_problems(run: Run) -> Iterator[SeedProblem]:
    index, mentions = run.index, run.index.mentions

    @cache
    def phrases() -> dict[str, int]:
        rows = np.flatnonzero(index.whole)
        found, first = np.unique(mentions.phrase[rows], return_index=True)
        return {
            index.text(rows[first[at]]).lower(): found[at] for at in best_first(mentions.frequency[found])
        }

    def nearest(seed: Seed) -> str:
        typed = seed.phrase.lower()
        # Comparing is slow, so only phrases that share an end with the seed are compared.
        alike = [text for text in phrases() if text[:2] == typed[:2] or text[-3:] == typed[-3:]]
        close = [phrases()[text] for text in get_close_matches(typed, alike[:MOST_COMPARED], 3, 0.78)]
        named = (f"{index.name(one)!r} ({counted(mentions.frequency[one], 'time')})" for one in close)
        return f" Nearest: {', '.join(named)}." if close else ""

    for column, (name, lines) in enumerate(run.model.task.seeds.items()):
        seeds = [seed for seed in lines if not seed.negative]
        found = locate(index.keys_of([seed.phrase for seed in seeds]), mentions.keys)
        missing = [seed for seed, at in zip(seeds, found, strict=True) if at < 0]
        if len(missing) > MOST_NAMED:
            yield _problem(
                name,
                missing[0],
                f"and {len(missing) - 1:,} more of {len(seeds):,} seeds are not in the corpus.",
            )
            continue
        yield from (_problem(name, seed, f"is not in the corpus.{nearest(seed)}") for seed in missing)
        if run.grown and len(seeds) <= 4 * MOST_NAMED:
            rows = run.grown.pool.seeds[column]
            odd = run.grown.phrases[rows[strays(run.grown.pool.vectors[rows])]]
            remark = "is used unlike the other seeds here, so nothing was learned from it. Is it a mistake?"
            yield from (
                _problem(name, seed, remark) for seed, at in zip(seeds, found, strict=True) if at in odd
            )


def advice(run: Run, entries: Sequence[Entry], results: Sequence[Result]) -> Iterator[str]:
    task, labels = run.model.task, run.judgments.labels
    by_rules_alone = task.rules and not (any(task.seeds.values()) or run.judgments.spans or labels)
    words = sum(len(document.text.split()) for document in run.documents)
    if words < FEW_WORDS and not by_rules_alone:
        yield f"The corpus has {counted(words, 'word')}. Learning works best from {FEW_WORDS:,} or more: add documents."
    if not (task.seeds or labels or task.events or run.model.classes):
        yield "There is nothing to learn from yet. Write ten examples in seeds/<class>.txt, or label documents."
    ruled = created_classes(task.rules)
    for name in (name for name, seeds in task.seeds.items() if seeds or name not in ruled):
        own = [entry for entry in entries if entry.class_name == name and entry.accepted and entry.mentions]
        found = sum(entry.source != "learned" for entry in own)
        if not found:
            yield f"No seed of {name} occurs in the corpus, so nothing was learned. Use the documents' own phrases."
        elif found < FEW_SEEDS:
            yield f"The corpus has only {counted(found, 'seed')} of {name}. Add frequent ones to seeds/{name}.txt."
        elif found == len(own):
            yield f"Nothing was learned for {name} beyond its seeds. Add more varied seeds, or more documents."
    if signalled := run.outcome.signalled:
        for number, event in enumerate(task.events):
            if event.triggers and number not in signalled.hits.event:
                yield f"No trigger of {event.name} occurs in the corpus. Add words that report it to bootstrap.toml."
    if (
        (task.events or labels)
        and not by_rules_alone
        and len(labels) < FEW_LABELS
        and not all(result.relevant for result in results)
    ):
        yield "Few documents are labelled. Twenty answers to `review --kind document` would sharpen the filter."


def _problem(name: str, seed: Seed, remark: str) -> SeedProblem:
    return SeedProblem(
        name, seed.phrase, seed.line, f"seeds/{name}.txt line {seed.line}: {seed.phrase!r} {remark}"
    )
