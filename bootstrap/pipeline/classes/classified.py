"""What the taggers made of one index."""

from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.evidence import Marks, Tags, Typing
from bootstrap.language.index import Index
from bootstrap.tagging.cues import Cues
from bootstrap.tagging.tagger import Candidates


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
