"""The user's mark-up as evidence: examples for sequence taggers and rule learners, and seeds for the lexicons."""

from collections.abc import Sequence

import numpy as np

from bootstrap.arrays import Bools, Codes, covered, locate
from bootstrap.evidence import Marks, Markup, Tags, Typing
from bootstrap.language.columns import incidence
from bootstrap.language.index import Index
from bootstrap.pipeline.judged import Judged
from bootstrap.tagging.tagger import matches
from bootstrap.tagging.trims import Placed

LEAST_COVERED = 1 / 3  # of its tokens' characters; a smaller span is not what those tokens name
LEAST_MARKED = 0.5  # the share of a phrase's uses in marked text that makes it a seed of their class


def marks_of(index: Index, tags: Tags) -> Marks:
    return Marks(
        index.mentions.start[tags.mention], index.mentions.end[tags.mention], tags.label, tags.confidence
    )


def markup_of(index: Index, names: Sequence[str], judged: Judged, typing: Typing) -> Markup:
    """The documents that the user has marked up or, where there are none, the lexicons' matches in all."""
    markup = users_markup(names, judged)
    if not len(markup.marks):
        return Markup(marks_of(index, matches(index, typing)), np.arange(len(index.tokens.documents)))
    return markup


def placed_spans(names: Sequence[str], judged: Judged) -> list[Placed]:
    """The spans of the marked-up documents, each once, in the text's order."""
    found = set()
    for id, spans in judged.judgments.spans.items():
        for span in spans:
            if run := judged.run(id, (span.start, span.end)):
                left, right = judged.tokens.extent(*run)
                if span.end - span.start >= LEAST_COVERED * (right - left):
                    found.add(Placed(*run, names.index(span.label), (span.start, span.end)))
    return sorted(found)


def users_markup(names: Sequence[str], judged: Judged) -> Markup:
    """Each span takes the tokens that it touches. Of spans that then overlap, the longest is kept."""
    start, end, label = np.array([span[:3] for span in placed_spans(names, judged)], int).reshape(-1, 3).T
    complete = sorted(judged.position[id] for id in judged.judgments.spans if id in judged.position)
    marks = Marks(start, end, label, np.ones(len(label), np.float32))
    return Markup(marks.apart(end - start), np.array(complete, int))


def marked_phrases(
    index: Index, marks: Marks, read: Bools, seeds: Sequence[Codes]
) -> tuple[list[Codes], list[Codes]]:
    """By class, the phrases that are mostly marked in the tokens that were `read`, and those never marked there.

    If a class's own `seeds` are there and nothing is marked as that class, the user was not marking it.
    """
    mentions, marks = index.mentions, marks[read[marks.start]]
    free = read[mentions.start] & ~mentions.holding(covered(len(read), marks.start, marks.end))
    passed_over = np.bincount(mentions.phrase[free], minlength=len(mentions.keys))

    keys, phrase = np.unique(index.spelling.keys(marks.start, marks.end), return_inverse=True)
    counts = incidence(phrase, marks.label, (len(keys), len(seeds))).toarray()
    uses = counts.sum(axis=1) + np.append(passed_over, 0)[locate(keys, mentions.keys)]
    never = np.setdiff1d(mentions.keys[mentions.phrase[free & index.whole]], keys)
    ignored = [
        not column.any() and np.isin(own, never).any() for column, own in zip(counts.T, seeds, strict=True)
    ]
    return (
        [keys[column >= LEAST_MARKED * uses] for column in counts.T],
        [never[:0] if unread else never for unread in ignored],
    )
