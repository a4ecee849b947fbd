"""Choose what to learn from in a large corpus. The rest is only extracted from, so memory has a bound."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bootstrap.arrays import Floats, best_first
from bootstrap.document import Document
from bootstrap.judgments import Judgments
from bootstrap.language.letters import singular, squash
from bootstrap.pipeline.retrieval import word_starts
from bootstrap.relevance.words import split
from bootstrap.task.spec import Task

SAMPLE = 3_500_000  # characters
JUDGED, SEEDED = 0.65, 0.75  # the shares of it that the judged documents may fill, and then those with seeds
TRIGGERED = 0.3  # the least share with a trigger, so that a rare event is seen often enough
SIGHTINGS = 10  # documents that are sought for each seed
FOR_PATTERNS = 200_000  # characters that are parsed, to rank patterns, for a task that is only a filter


def sample(documents: Sequence[Document], task: Task, judgments: Judgments) -> Sequence[Document]:
    """`documents` are in the order of their hashes, which is as good as random, and they stay so."""
    total = _size(documents)
    if total <= SAMPLE:
        return documents
    chosen: set[str] = set()
    size = 0

    def take(offered: Iterable[Document], until: float) -> None:
        nonlocal size
        for document in offered:
            if size >= until:
                return
            if document.id not in chosen and (size + len(document.text) <= SAMPLE or not size):
                chosen.add(document.id)
                size += len(document.text)

    judged = judgments.documents
    take((one for one in documents if one.id in judged), JUDGED * SAMPLE)
    take(_with_seeds(documents, task), SEEDED * SAMPLE)
    signal = word_starts(max(phrase.split(), key=len) for event in task.events for phrase in event.triggers)
    triggered = [one for one in documents if signal.search(one.text)]
    if _size(triggered) < TRIGGERED * total:
        take(triggered, size + TRIGGERED * (SAMPLE - size))
        take((one for one in documents if not signal.search(one.text)), SAMPLE)
    take(documents, SAMPLE)
    return [one for one in documents if one.id in chosen]


def for_patterns(documents: Sequence[Document], relevant: Floats, judgments: Judgments) -> list[int]:
    """The rows of the likeliest documents in turn with any others, and of those whose coreference was judged."""
    judged = judgments.documents_with("coreference")
    pairs = zip(best_first(relevant).tolist(), range(len(documents)), strict=True)
    rows = {row for row, document in enumerate(documents) if document.id in judged}
    size = 0
    for row in dict.fromkeys(row for pair in pairs for row in pair):
        length = len(documents[row].text)
        if row not in rows and (size + length <= FOR_PATTERNS or not size) and documents[row].text.strip():
            rows.add(row)
            size += length
    return sorted(rows)


def _with_seeds(documents: Sequence[Document], task: Task) -> Iterator[Document]:
    """A seed that only a few documents have must still be seen."""
    sought = defaultdict(set)  # the seeds' letters, by their longest word
    for phrase in (phrase for name in task.seeds for phrase in task.phrases(name)):
        if words := split(phrase):
            sought[singular(max(words, key=len))].add(squash(singular(phrase)).removesuffix("y"))
    seen: Counter[str] = Counter()
    for document in documents:
        if not sought:
            return
        words = list(sought.keys() & map(singular, set(split(document.text))))
        letters = squash(document.text) if words else ""
        found = [(word, seed) for word in words for seed in sought[word] if seed in letters]
        for word, seed in found:
            seen[seed] += 1
            if seen[seed] >= SIGHTINGS:
                sought[word].remove(seed)
                if not sought[word]:
                    del sought[word]
        if found:
            yield document


def _size(documents: Iterable[Document]) -> int:
    return sum(len(document.text) for document in documents)
