"""Queries that need the parse. Each is a `Matcher`: its text and some tokens in, runs of those tokens out."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import compress

import numpy as np

from bootstrap.analysis.matches import Match, Matches
from bootstrap.arrays import Ints
from bootstrap.language.columns import codes
from bootstrap.language.contexts import FORMS, Contexts
from bootstrap.language.index import Index
from bootstrap.language.letters import fold
from bootstrap.language.parse import Parse
from bootstrap.language.reading import Reader
from bootstrap.language.runs import NO_RUNS, Runs
from bootstrap.language.tokens import Tokens
from bootstrap.language.values import built_in_spans
from bootstrap.pipeline.extraction import in_batches
from bootstrap.pipeline.model import Model
from bootstrap.rules.matcher import find
from bootstrap.store.snapshot import Snapshot
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

Matcher = Callable[[str, Tokens], Runs]

# A pattern's slot, a class in it, and the words that its form adds whether or not the text has them.
_NOT_IN_TEXT = re.compile(r"<subject> was|<noun>'s|<\w+>|\[[^\]]*\]")


def find_runs(
    corpus: Snapshot, reader: Reader, matcher: Matcher, query: str, needed: Collection[str] = ()
) -> Matches:
    """Documents are parsed through the cache. One that lacks a `needed` word or lemma is passed over."""
    found: dict[int, set[Match]] = defaultdict(set)
    for batch in in_batches(map(corpus.at, sorted(corpus.positions.values()))):
        parses = reader.parse([document.text for document in batch])
        worth = [_has(parse, needed) for parse in parses]
        if any(worth):
            tokens = Tokens(list(compress(batch, worth)), list(compress(parses, worth)))
            for passage in map(tokens.passage, *matcher(query, tokens)):
                found[corpus.positions[passage.document]].add((passage.start, passage.end, None, None))
    in_order = ((corpus.at(position), sorted(found[position])) for position in sorted(found))
    return Matches(sum(map(len, found.values())), len(found), in_order)


def _has(parse: Parse, needed: Collection[str]) -> bool:
    strings = fold(parse.strings.tobytes().decode())
    return len(parse.words) > 0 and all(word in strings for word in needed)


def rule_runs(task: Task, model: Model | None, query: str, tokens: Tokens) -> Runs:
    """A class in the rule matches what the model and the project's rules tag."""
    if model and model.classes:
        classified, _ = model.classify(Index.apply(tokens, model.grammar, NO_RUNS))
        if classified:
            return find(query, tokens, model.task, model.names, classified.marks)
    return find(query, tokens, task)


def words_of_pattern(pattern: str) -> list[str]:
    return re.findall(r"\w+", _NOT_IN_TEXT.sub(" ", _key(pattern)))


def pattern_runs(model: Model, pattern: str, tokens: Tokens) -> Runs:
    """The phrases that a pattern with a slot extracts, or else the verbs of a clause or a trigger."""
    index = Index.apply(tokens, model.grammar, NO_RUNS)
    classified, _ = model.classify(index)
    if len(links := _links(index.contexts, _key(pattern))):
        tagged = classified.tags.mention if classified else NO_RUNS[0]
        slotted = np.unique(index.contexts.pattern.ids[links])
        mentions = np.concatenate([index.extractions(one, tagged) for one in slotted])
        mentions = mentions[np.isin(index.mentions.head[mentions], index.contexts.argument[links])]
        return index.mentions.start[mentions], index.mentions.end[mentions]
    clauses = model.clauses(index, classified)
    verbs = clauses.verb[clauses.pattern.map(fold).isin(_key(pattern))]
    if model.events:
        hits = model.events.triggers.find(index, NO_RUNS)
        verbs = np.union1d(verbs, hits.token[hits.trigger == codes([_key(pattern)])])
    return verbs, verbs + 1


def built_in_runs(language: str, name: str, tokens: Tokens) -> Runs:
    starts, ends, classes = built_in_spans(tokens, language)
    wanted = classes == BUILT_IN_CLASSES.index(name)
    return starts[wanted], ends[wanted]


def _links(contexts: Contexts, pattern: str) -> Ints:
    """Learned patterns name a lemma, as "kidnap <object>" does. "kidnapped <object>" finds that form of it."""
    word = contexts.tokens.word.map(fold)
    found = contexts.pattern.map(fold).isin(pattern)
    for link in np.flatnonzero(word.isin(*words_of_pattern(pattern))[contexts.governor]):
        parts = {"governor": word[contexts.governor[link]], "marker": word[contexts.marker[link]]}
        found[link] |= FORMS[contexts.relation[link]].format(**parts) == pattern
    return np.flatnonzero(found)


def _key(pattern: str) -> str:
    return " ".join(fold(pattern).split())
