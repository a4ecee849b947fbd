"""The examples that sequence taggers and rule learners are trained on."""

from collections.abc import Sequence

import numpy as np

from bootstrap.evidence import Marks, Markup, Tags, Typing
from bootstrap.language.index import Index
from bootstrap.pipeline.judged import Judged
from bootstrap.tagging.tagger import lookup


def marks_of(index: Index, tags: Tags) -> Marks:
    return Marks(
        index.mentions.start[tags.mention], index.mentions.end[tags.mention], tags.label, tags.confidence
    )


def markup_of(index: Index, names: Sequence[str], judged: Judged, typing: Typing) -> Markup:
    """The documents that the user has marked up or, where there are none, the lexicons' matches in all."""
    marked = sorted({(*run, names.index(name)) for run, name in judged.spans()})
    if not marked:
        return Markup(marks_of(index, lookup(index, typing)), np.arange(len(index.tokens.documents)))
    start, end, label = np.array(marked).T
    complete = sorted(judged.position[id] for id in judged.judgments.spans if id in judged.position)
    return Markup(Marks(start, end, label, np.ones(len(label), np.float32)), np.array(complete))
