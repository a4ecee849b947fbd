"""The classes of mentions: bootstrapped from the user's phrases, then learned from the user's mark-up."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.language.index import Index
from bootstrap.language.profiles import Profiles
from bootstrap.lexicon.learning import Grown
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.classes.given import given_phrases
from bootstrap.pipeline.classes.markup import placed_spans, users_markup
from bootstrap.pipeline.classes.seeded import Seeded, learn_seeded
from bootstrap.pipeline.classes.sequences import Teacher
from bootstrap.pipeline.judged import Judged
from bootstrap.tagging.opinions import Opinions
from bootstrap.tagging.sequence import SequenceTagger, chosen
from bootstrap.tagging.trims import Trims
from bootstrap.task.spec import Task


@dataclass(frozen=True)
class ClassModel:
    names: tuple[str, ...]
    seeded: Seeded
    sequence: SequenceTagger | None  # None where the bootstrapped tagger has the last word
    trims: Trims

    def apply(self, index: Index) -> Classified:
        return self.retag(index, self.seeded.apply(index))

    def retag(self, index: Index, classified: Classified) -> Classified:
        if not self.sequence:
            return classified
        opinions = Opinions(index, classified.typing, classified.tags) if self.sequence.stacked else None
        spans = self.sequence.spans(index, opinions, classified.marks)
        classified = classified.with_chances(index, spans).with_marks(index, chosen(spans))
        return replace(classified, taught=self.sequence.taught)


def class_names(task: Task, judged: Judged) -> tuple[str, ...]:
    """The seeded classes, and those that the user has only marked in text."""
    return (*task.seeds, *sorted(judged.judgments.classes - set(task.seeds)))


def learn_classes(
    index: Index, task: Task, judged: Judged, methods: Mapping[str, str]
) -> tuple[ClassModel, Classified, Grown]:
    names, profiler = class_names(task, judged), Profiles.fit(index)
    markup = users_markup(names, judged)
    given = given_phrases(index, task, names, judged, markup, hidden=np.zeros(0, int))
    seeded, classified, grown = learn_seeded(index, profiler, given, methods)
    teacher = Teacher(index, task, names, judged, methods, profiler)
    trims = Trims.fit(index.tokens, placed_spans(names, judged), len(names))
    model = ClassModel(names, seeded, teacher.teach(markup, given, classified), trims)
    return model, model.retag(index, classified), grown
