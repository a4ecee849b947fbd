"""The last layers of a run, refitted between questions."""

from dataclasses import replace
from functools import partial

import numpy as np

from bootstrap import relevance
from bootstrap.arrays import Floats, locate
from bootstrap.judgments import Judgments, PhraseQuestion
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.labels import labels_of, overruled
from bootstrap.pipeline.learning.run import Run
from bootstrap.pipeline.slots.lessons import lessons_of
from bootstrap.pipeline.slots.model import taught
from bootstrap.tagging.tagger import Examples, corrected

ANSWER_WEIGHT = 0.2  # the questions were chosen for being odd, so their answers generalise little


class Live:
    """Lexicons, candidates and offers stay as the run left them; the scores follow the answers."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.fitted: relevance.Opinion = run.filtered.fitted
        self.relevance = run.filtered.relevance
        self.offered, self.slots = run.outcome.offered, run.model.slots
        self.mention_chances: Floats = np.zeros(0)
        self.offer_chances: Floats = np.zeros(0)
        if run.outcome.classified:
            self.mention_chances = run.outcome.classified.tags.chance
        if self.offered and self.slots:
            self.offer_chances = self.slots.filler.chances(self.offered.table)

    def refit_documents(self, judgments: Judgments) -> None:
        run = self.run
        labels = labels_of(run.documents, judgments)
        # The slot filler has learned from the whole filter's opinion, and must go on getting that.
        fit = relevance.fit if self.offered else partial(relevance.refit, self.fitted)
        self.fitted = fit(run.collection, labels, run.filtered.signals, run.methods["relevance"])
        self.relevance = overruled(self.fitted.relevance, labels)

    def refit_mentions(self, judgments: Judgments) -> None:
        """Regrowing the lexicons is too slow here, so the new answers correct the tagger, only to choose questions."""
        run, index = self.run, self.run.index
        model, classified = run.model.classes, run.outcome.classified
        if not (model and classified):
            return
        new = [
            (question, answer.yes)
            for question, answer in judgments.answers.items()
            if isinstance(question, PhraseQuestion) and question not in run.judgments.answers
        ]
        phrases = locate(index.keys_of([question.phrase for question, _ in new]), index.mentions.keys)
        likeliest = [
            max(index.mentions_of(p), key=classified.tags.chance.__getitem__, default=-1) for p in phrases
        ]
        labels = [model.names.index(question.class_name) for question, _ in new]
        examples = Examples(
            *map(np.array, (likeliest, labels, [yes for _, yes in new], [ANSWER_WEIGHT] * len(new)))
        )
        self.mention_chances = corrected(classified.tags.chance, classified.candidates, examples)

    def refit_offers(self, judgments: Judgments) -> None:
        if self.offered and self.slots:
            assembler = self.offered.assembler
            table = self.offered.table.with_relevance(self.relevance[assembler.offers.document])
            self.offered = replace(self.offered, table=table)
            lessons = lessons_of(assembler, Judged(assembler.index.tokens, judgments))
            self.slots = replace(
                self.slots, filler=taught(self.slots.filler, self.offered, lessons, self.run.unprompted)
            )
            self.offer_chances = self.slots.filler.chances(table)
