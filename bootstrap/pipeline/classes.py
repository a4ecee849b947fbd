"""From seeds to tagged mentions: boundaries, then lexicons, then the tagger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Codes, Floats, locate, matching
from bootstrap.evidence import Given, Marks, Tags, Typing
from bootstrap.language.columns import codes
from bootstrap.language.index import Index
from bootstrap.language.profiles import Profiles
from bootstrap.lexicon import learning as lexicons
from bootstrap.lexicon.learning import Grown
from bootstrap.lexicon.model import Lexicon
from bootstrap.overruling.spans import implied_phrases
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.markup import marks_of
from bootstrap.tagging.boundaries import Boundaries
from bootstrap.tagging.cues import Cues, GenericHeads, gather
from bootstrap.tagging.tagger import Candidates, Examples, Tagger, lookup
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

    def with_marks(self, index: Index, marks: Marks) -> "Classified":
        """The same, with another tagger's or the rules' choice of mentions."""
        at = index.mentions.at(marks.start, marks.end)
        known = at >= 0
        tags = replace(
            self.tags, mention=at[known], label=marks.label[known], confidence=marks.confidence[known]
        )
        return replace(self, tags=tags, marks=marks)


@dataclass(frozen=True)
class ClassModel:
    names: tuple[str, ...]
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
        return Classified(fitness, typing, cues, candidates, tags, marks_of(index, tags))


def class_names(task: Task, judged: Judged) -> tuple[str, ...]:
    """The seeded classes, and those that the user has only marked in text."""
    return (*task.seeds, *sorted(judged.judgments.classes - set(task.seeds)))


def learn_classes(
    index: Index, task: Task, judged: Judged, methods: Mapping[str, str]
) -> tuple[ClassModel, Classified, Grown]:
    names = class_names(task, judged)
    given = given_phrases(index, task, names, judged)
    known = [locate(keys, index.mentions.keys) for keys in given.seeds]
    boundaries = Boundaries.fit(index, [np.unique(phrases[phrases >= 0]) for phrases in known])
    fitness = boundaries.fitness(index)
    profiler = Profiles.fit(index)
    profiles = profiler.of(index)
    lexicon, grown = lexicons.learn(index, profiler, profiles, fitness, given, methods["lexicon"])
    typing, heads = lexicon.apply(index, fitness, profiles), GenericHeads.fit(index)
    del profiles  # the largest array of the run
    cues = gather(index, typing, fitness, heads)
    excuses = cues.excuses(index, len(names))
    cues = cues.excused(excuses)
    candidates = Candidates.of(index, cues)
    tagger = None
    if methods["tagging"] != "lookup":
        tagger = Tagger.fit(index, candidates, len(names))
        tagger = tagger.corrected(candidates, marked_examples(index, names, cues, judged))
    model = ClassModel(names, boundaries, lexicon, heads, excuses, tagger)
    return model, model.tag(index, fitness, typing, cues, candidates), grown


def given_phrases(index: Index, task: Task, names: Sequence[str], judged: Judged) -> Given:
    """A class with no seed file takes the phrases that the user marked as its seeds."""
    marked: dict[str, list[tuple[int, int]]] = {name: [] for name in names}
    for run, label in (*judged.spans(), *judged.single_spans()):
        marked[label].append(run)
    phrases = judged.phrases + implied_phrases(judged.judgments, index.tokens.documents, task)

    def keys(name: str, yes: bool) -> Codes:
        return index.keys_of(
            [q.phrase for q, answer in phrases if q.class_name == name and answer.yes == yes]
        )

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
        return index.spelling.keys(*np.array(runs, int).reshape(-1, 2).T)

    def seeds(name: str, negative: bool) -> Codes:
        if not task.seeds.get(name) and not negative:
            return np.unique(index.spelling.keys(*np.array(marked[name], int).reshape(-1, 2).T))
        return index.keys_of([seed.phrase for seed in task.seeds.get(name, ()) if seed.negative == negative])

    verdicts = np.zeros((len(index.contexts.codes), len(names)), np.int8)
    for question, answer in judged.patterns:
        if question.class_name in names:
            found = index.contexts.codes == codes([question.pattern])[0]
            verdicts[found, names.index(question.class_name)] = 1 if answer.yes else -1
    return Given(
        [seeds(name, False) for name in names],
        [seeds(name, True) for name in names],
        [np.concatenate([keys(name, True), confirmed(name)]) for name in names],
        [keys(name, False) for name in names],
        verdicts,
    )


def marked_examples(index: Index, names: Sequence[str], cues: Cues, judged: Judged) -> Examples:
    """Every candidate in the documents that the user has marked up."""
    mentions = index.mentions
    marked = np.array([(*run, names.index(name)) for run, name in judged.spans()], int).reshape(-1, 3)
    truth = np.full(len(mentions), -1)
    truth[mentions.at(marked[:, 0], marked[:, 1])] = marked[:, 2]
    complete = [judged.position[id] for id in judged.judgments.spans if id in judged.position]
    _, rows = matching(np.sort(np.array(complete, int)), mentions.document)
    likeliest = cues.likeliest[rows]
    return Examples(rows, likeliest, truth[rows] == likeliest, np.ones(len(rows)))
