"""Word lists: by frequency, and by where the words stand to each class's spans."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from bootstrap.analysis.choices import check_choice, check_limit
from bootstrap.analysis.markup import Markup
from bootstrap.errors import BootstrapError
from bootstrap.excerpts import in_one_sentence
from bootstrap.language.letters import fold
from bootstrap.language.terms import WORD, touched
from bootstrap.store.snapshot import Snapshot

PLACES = ("before", "inside", "after")
ORDERS = ("distinctiveness", "count")
# "U.S" and "don't" are one word each, but a possessive ending is its own, since spans leave it out.
_LISTED = re.compile(rf"{WORD}(?:(?:\.(?<=\b\w\.)|['’](?![sS]\b))(?=[^\W\d]){WORD})*+|['’](?<=\w.)[sS]\b")


@dataclass(frozen=True)
class Frequency:
    word: str  # as the corpus most often spells it
    count: int
    documents: int


@dataclass(frozen=True)
class Frequencies:
    total: int  # running words
    distinct: int
    words: tuple[Frequency, ...]


@dataclass(frozen=True)
class ContextWord:
    word: str
    count: int  # in this place
    total: int  # anywhere in the documents whose mark-up is known
    distinctiveness: float  # the log-likelihood ratio G², negative for a word that avoids the place

    @property
    def share(self) -> float:
        return self.count / self.total


@dataclass(frozen=True)
class Context:
    """The words in one place by one class's spans."""

    class_name: str
    place: str
    spans: int
    distinct: int  # words, whatever the limit
    words: tuple[ContextWord, ...]

    def to_json(self) -> Iterator[dict[str, Any]]:
        for word in self.words:
            yield {"class": self.class_name, "place": self.place, **vars(word), "share": word.share}


class _Vocabulary:
    """Counts words whatever their case or composition."""

    def __init__(self) -> None:
        self.key = cache(fold)
        self._spelled: Counter[str] = Counter()

    def add(self, words: Iterable[str]) -> None:
        self._spelled.update(words)

    def tally(self) -> tuple[Counter[str], dict[str, str]]:
        """By key: how often the word occurs, and its commonest spelling."""
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for word, count in self._spelled.most_common():
            counts[self.key(word)] += count
            spellings.setdefault(self.key(word), word)
        return counts, spellings


def frequencies(corpus: Snapshot, limit: int | None) -> Frequencies:
    check_limit(limit)
    if not corpus.positions:
        raise BootstrapError("The project has no documents. Store some with `bootstrap add PATH`.")
    vocabulary, spread = _Vocabulary(), Counter[str]()
    for position in sorted(corpus.positions.values()):
        words = _LISTED.findall(corpus.at(position).text)
        vocabulary.add(words)
        spread.update(set(map(vocabulary.key, set(words))))
    counts, spellings = vocabulary.tally()
    ranked = sorted(counts, key=lambda key: (-counts[key], key))[:limit]
    listed = tuple(Frequency(spellings[key], counts[key], spread[key]) for key in ranked)
    return Frequencies(counts.total(), len(counts), listed)


def contexts(
    corpus: Snapshot, markup: Markup, classes: Sequence[str], sort: str, limit: int | None
) -> list[Context]:
    """For each class, or for all if none is named, a list for each place."""
    check_choice("sorting", sort, ORDERS)
    check_limit(limit)
    members = {name: markup.within(name) for name in map(markup.class_named, classes or markup.classes)}
    wanted = set[str]().union(*members.values())
    vocabulary, sizes = _Vocabulary(), Counter[str]()
    placed: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for document in map(corpus.at, markup.documents()):
        words, spans = _Words(document.text), markup.spans(document, wanted)
        vocabulary.add(words.spelled)
        for name, labels in members.items():
            own = {span[:2] for span in spans if span[2] in labels}
            sizes[name] += len(own)
            for place, number in {pair for extent in own for pair in words.around(*extent)}:
                placed[name, place][vocabulary.key(words.spelled[number])] += 1
    counts, spellings = vocabulary.tally()
    return [
        Context(name, place, sizes[name], len(here), _ranked(here, counts, spellings, sort)[:limit])
        for name in members
        for place in PLACES
        for here in [placed[name, place]]
    ]


class _Words:
    """One document's."""

    def __init__(self, text: str) -> None:
        self._text, self._found = text, list(_LISTED.finditer(text))
        self.spelled = list(map(re.Match.group, self._found))

    def around(self, start: int, end: int) -> Iterator[tuple[str, int]]:
        """The numbers of the words that the span touches, and of its neighbours in the same sentence."""
        text, found = self._text, self._found
        inside = touched(found, start, end)
        before, after = inside.start - 1, inside.stop
        yield from (("inside", number) for number in inside)
        if before >= 0 and in_one_sentence(text, found[before].end(), start):
            yield "before", before
        if after < len(found) and in_one_sentence(text, end, found[after].start()):
            yield "after", after


def _ranked(
    here: Counter[str], counts: Counter[str], spellings: Mapping[str, str], sort: str
) -> tuple[ContextWord, ...]:
    size, whole = here.total(), counts.total()
    words = (
        ContextWord(spellings[key], count, counts[key], log_likelihood(count, counts[key], size, whole))
        for key, count in here.items()
    )
    return tuple(sorted(words, key=lambda word: (-getattr(word, sort), word.word)))


def log_likelihood(both: int, word: int, place: int, whole: int) -> float:
    """Dunning's G² for a word and a place, from how many of the `whole` text's words are either or `both`."""
    cells = (
        (both, word * place),
        (word - both, word * (whole - place)),
        (place - both, (whole - word) * place),
        (whole - word - place + both, (whole - word) * (whole - place)),
    )
    ratio = 2 * sum(seen * math.log(seen * whole / expected) for seen, expected in cells if seen)
    return math.copysign(ratio, both * whole - word * place)
