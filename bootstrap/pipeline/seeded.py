"""From seeds to tagged mentions: boundaries, then lexicons, then the bootstrapped tagger."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Codes, Floats, Ints, locate
from bootstrap.evidence import Given, Marks, Markup, Tags, Typing
from bootstrap.language.columns import codes
from bootstrap.language.index import Index
from bootstrap.language.profiles import Profiles
from bootstrap.lexicon import learning as lexicons
from bootstrap.lexicon.learning import Grown
from bootstrap.lexicon.model import Lexicon
from bootstrap.overruling.spans import implied_phrases
from bootstrap.pipeline.judged import Judged, Run
from bootstrap.pipeline.markup import marked_phrases, marks_of
from bootstrap.tagging.boundaries import Boundaries
from bootstrap.tagging.cues import Cues, GenericHeads, gather
from bootstrap.tagging.tagger import Candidates, Tagger, lookup
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class Classified:
    """The classes of one index's mentions."""

    fitness: Floats
    typing: Typing
    cues: Cues
    candidates: Candidates
    tags: Tags
    marks: Marks  # the output, of which `tags` holds those that are candidates
    taught: Floats  # by class: how far the chances in `tags` were learned from mark-up, from zero to one

    def with_marks(self, index: Index, marks: Marks) -> "Classified":
        """The same, with another tagger's or the rules' choice of mentions."""
        at = index.mentions.at(marks.start, marks.end)
        known = at >= 0
        tags = replace(
            self.tags, mention=at[known], label=marks.label[known], confidence=marks.confidence[known]
        )
        return replace(self, tags=tags, marks=marks)

    def with_chances(self, index: Index, spans: Marks) -> "Classified":
        """The same, with another tagger's chances. A candidate that is not among its `spans` has none."""
        at = index.mentions.at(spans.start, spans.end)
        order = np.argsort(spans.confidence, kind="stable")
        order = order[at[order] >= 0]
        chance, likeliest = np.zeros_like(self.tags.chance), self.tags.likeliest.copy()
        chance[at[order]], likeliest[at[order]] = np.minimum(spans.confidence[order], 1), spans.label[order]
        return replace(self, tags=replace(self.tags, chance=chance, likeliest=likeliest))


@dataclass(frozen=True)
class Seeded:
    """All that is learned from phrases alone."""

    boundaries: Boundaries
    lexicon: Lexicon
    heads: GenericHeads
    excuses: Floats
    tagger: Tagger | None  # None for `lookup`

    def apply(self, index: Index) -> Classified:
        fitness = self.boundaries.fitness(index)
        typing = self.lexicon.apply(index, fitness, self.lexicon.profiles.of(index))
        cues = gather(index, typing, fitness, self.heads).excused(self.excuses)
        return self.tag(index, fitness, typing, cues, Candidates.of(index, cues))

    def tag(
        self, index: Index, fitness: Floats, typing: Typing, cues: Cues, candidates: Candidates
    ) -> Classified:
        tags = self.tagger.tag(index, cues, candidates) if self.tagger else lookup(index, typing)
        return Classified(
            fitness, typing, cues, candidates, tags, marks_of(index, tags), np.zeros(len(self.excuses))
        )


def learn_seeded(
    index: Index, profiler: Profiles, given: Given, methods: Mapping[str, str]
) -> tuple[Seeded, Classified, Grown]:
    classes = len(given.seeds)
    known = [
        locate(np.union1d(*keys), index.mentions.keys) for keys in zip(given.seeds, given.marked, strict=True)
    ]
    boundaries = Boundaries.fit(index, [phrases[phrases >= 0] for phrases in known])
    fitness = boundaries.fitness(index)
    profiles = profiler.of(index)
    lexicon, grown = lexicons.learn(index, profiler, profiles, fitness, given, methods["lexicon"])
    typing, heads = lexicon.apply(index, fitness, profiles), GenericHeads.fit(index)
    del profiles  # the largest array of the run
    cues = gather(index, typing, fitness, heads)
    excuses = cues.excuses(index, classes)
    cues = cues.excused(excuses)
    candidates = Candidates.of(index, cues)
    tagger = None if methods["tagging"] == "lookup" else Tagger.fit(index, candidates, classes)
    model = Seeded(boundaries, lexicon, heads, excuses, tagger)
    return model, model.tag(index, fitness, typing, cues, candidates), grown


def given_phrases(
    index: Index, task: Task, names: Sequence[str], judged: Judged, markup: Markup, hidden: Ints
) -> Given:
    """All that the user has said, but for their marks in the `hidden` tokens."""
    tokens = index.tokens
    shown = np.ones(tokens.size, bool)
    shown[hidden] = False
    unseen = set(tokens.document[hidden].tolist())
    documents = [document for row, document in enumerate(tokens.documents) if row not in unseen]
    phrases = judged.phrases + implied_phrases(judged.judgments, documents, task)

    def keys(name: str, yes: bool) -> Codes:
        return index.keys_of(
            [q.phrase for q, answer in phrases if q.class_name == name and answer.yes == yes]
        )

    def spelled(runs: Iterable[Run]) -> Codes:
        return index.spelling.keys(*np.array([run for run in runs if shown[run[0]]], int).reshape(-1, 2).T)

    def confirmed(name: str) -> Codes:
        """Fillers that the user has confirmed in a slot that takes this class alone."""
        slots = {(e.name, slot.name) for e in task.events for slot in e.slots if slot.classes == (name,)}
        runs = [
            run
            for question, answer, place, run in judged.fills()
            if answer.yes
            and place not in answer.wrong
            and (question.event, question.fills[place].slot) in slots
        ]
        return spelled(runs)

    def seeds(name: str, negative: bool) -> Codes:
        return index.keys_of([seed.phrase for seed in task.seeds.get(name, ()) if seed.negative == negative])

    verdicts = np.zeros((len(index.contexts.codes), len(names)), np.int8)
    for question, answer in judged.patterns:
        if question.class_name in names:
            found = index.contexts.codes == codes([question.pattern])[0]
            verdicts[found, names.index(question.class_name)] = 1 if answer.yes else -1
    typed = [seeds(name, False) for name in names]
    read = shown & np.isin(tokens.document, markup.documents)
    marked, unmarked = marked_phrases(index, markup.marks, read, typed)
    singles = [(run, name) for run, name in judged.single_spans() if not read[run[0]]]
    for column, name in enumerate(names):
        marked[column] = np.union1d(marked[column], spelled(run for run, label in singles if label == name))
    return Given(
        typed,
        [seeds(name, True) for name in names],
        [np.concatenate([keys(name, True), confirmed(name)]) for name in names],
        [keys(name, False) for name in names],
        marked,
        unmarked,
        verdicts,
    )
