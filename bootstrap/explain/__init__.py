"""Why a phrase, a pattern, a document or a filler was accepted or not, from what the latest run recorded."""

from difflib import get_close_matches
from itertools import islice

from bootstrap.errors import BootstrapError
from bootstrap.excerpts import unwrapped
from bootstrap.explain import patterns, phrases, results
from bootstrap.explain.explanation import SHOWN, Example, Explanation
from bootstrap.explain.record import Record, key_of
from bootstrap.store.snapshot import Snapshot

__all__ = ["Example", "Explanation", "explain"]

LIKENESS = 0.7  # of a name that is suggested to the one that was typed


def explain(store: Snapshot, thing: str) -> list[Explanation]:
    """Explain everything that goes by this name."""
    record, key = Record(store), key_of(thing)
    found = [
        *results.of_document(record, thing),
        *phrases.by_rules(record, key),
        *phrases.by_class(record, key),
        *patterns.of_pattern(record, key),
        *results.of_filler(record, key),
    ]
    if found:
        return found
    nearest = ", ".join(map(repr, _nearest(record, key)))
    raise BootstrapError(
        f"{thing!r} is not a phrase, pattern, rule, filler or document id that the latest run recorded. "
        + (f"Nearest: {nearest}." if nearest else "`bootstrap export lexicon -o -` lists the phrases.")
    )


def _nearest(record: Record, key: str) -> list[str]:
    names = {
        key_of(name): name
        for name in (
            *record.store.ids(),
            *(unwrapped(use.filler.name) for use in record.fillers),
            *(unwrapped(use.text) for use in record.ruled),
            *(pattern.pattern for pattern in record.findings.patterns),
            *(entry.phrase for entry in record.findings.lexicon),
        )
    }
    holding = sorted((name for name in names if key and key in name), key=len)
    close = dict.fromkeys([*get_close_matches(key, names, SHOWN, cutoff=LIKENESS), *holding])
    return [names[name] for name in islice(close, SHOWN)]
