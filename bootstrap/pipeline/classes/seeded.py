"""From seeds to tagged mentions: boundaries, then lexicons, then the bootstrapped tagger."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats, locate
from bootstrap.evidence import Given, Typing
from bootstrap.language.index import Index
from bootstrap.language.profiles import Profiles
from bootstrap.lexicon import learning as lexicons
from bootstrap.lexicon.learning import Grown
from bootstrap.lexicon.model import Lexicon
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.classes.markup import marks_of
from bootstrap.tagging.boundaries import Boundaries
from bootstrap.tagging.cues import Cues, GenericHeads, gather
from bootstrap.tagging.tagger import Candidates, Tagger, lookup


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
