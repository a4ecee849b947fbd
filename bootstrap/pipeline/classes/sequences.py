"""Train the sequence tagger that the method and the mark-up call for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bootstrap.evidence import Given, Marks, Markup
from bootstrap.language.index import Index, typed_keys
from bootstrap.language.profiles import Profiles
from bootstrap.language.runs import NO_RUNS
from bootstrap.language.subset import subset
from bootstrap.methods import AUTO
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.classes.given import given_phrases
from bootstrap.pipeline.classes.markup import markup_of, users_markup
from bootstrap.pipeline.classes.seeded import learn_seeded
from bootstrap.pipeline.judged import Judged
from bootstrap.tagging.features import Extractor
from bootstrap.tagging.hmm import hmm
from bootstrap.tagging.lesson import Lesson, chains_of, folds_of, within
from bootstrap.tagging.linear import crf, maxent, memm
from bootstrap.tagging.opinions import Opinions
from bootstrap.tagging.sequence import Phrases, Scorer, SequenceTagger
from bootstrap.tagging.stack import Ensemble, shares_of
from bootstrap.tagging.tree import tree
from bootstrap.task.spec import Task

LEARNERS: dict[str, Callable[[Lesson], Scorer]] = {
    AUTO: Ensemble.fit,
    "hmm": hmm,
    "hmm-em": hmm,
    "maxent": maxent,
    "memm": memm,
    "crf": crf,
    "tree": tree,
}
REHEARSED = 30_000  # tokens; unmarked documents fill the rehearsal's corpus up to this size


@dataclass(frozen=True)
class Teacher:
    index: Index
    task: Task
    names: Sequence[str]
    judged: Judged
    methods: Mapping[str, str]
    profiler: Profiles

    def teach(self, markup: Markup, given: Given, classified: Classified) -> SequenceTagger | None:
        """`markup` is the user's. Without any, a named method learns from the lexicons' matches."""
        method, marked = self.methods["tagging"], len(markup.marks) > 0
        if method not in LEARNERS or (method == AUTO and not marked):
            return None
        learn = LEARNERS[method]
        taught = np.isin(np.arange(len(self.names)), markup.marks.label).astype(float)
        stacked = marked and learn is not hmm
        if stacked:
            lesson, bootstrapped = self._rehearsed(markup, given)
            if method == AUTO:
                taught = 1 - shares_of(lesson, bootstrapped)
        else:
            extractor = Extractor(self.index)
            examples = markup_of(self.index, self.names, self.judged, classified.typing)
            at, starts = chains_of(self.index.tokens, examples)
            lesson = Lesson(extractor.sample(at, starts), within(examples.marks, at), len(self.names))
            if method == "hmm-em":
                others = np.setdiff1d(np.arange(len(self.index.tokens.documents)), markup.documents)
                unlabelled = extractor.sample(
                    *chains_of(self.index.tokens, replace(markup, documents=others))
                )
                learn = partial(hmm, unlabelled=unlabelled)
        vouched = [given.seeds, given.accepted, *([given.marked] if method == AUTO else [])]
        return SequenceTagger(
            learn(lesson), stacked, taught, Phrases.of(*vouched), Phrases.of(given.excluded, given.refused)
        )

    def _rehearsed(self, markup: Markup, given: Given) -> tuple[Lesson, Marks]:
        """The marked text with the bootstrapped tagger's opinions, and its choices there.

        It would be right about every phrase that it was given, and so be trusted too far in new text. So each
        part of the marked text is tagged by lexicons that were grown without that part's marks.
        """
        index = self._rehearsal(markup, given)
        judged = Judged(index.tokens, self.judged.judgments)
        markup = users_markup(self.names, judged)
        at, starts = chains_of(index.tokens, markup)
        opinions, choices = [], []
        for fold in folds_of(starts):
            rest = given_phrases(index, self.task, self.names, judged, markup, hidden=at[fold])
            classified = learn_seeded(index, self.profiler, rest, self.methods)[1]
            opinions.append(Opinions(index, classified.typing, classified.tags).of(at[fold]))
            choices.append(within(classified.marks, at[fold]).shifted(fold[0]))
        sample = Extractor(index).sample(at, starts, np.vstack(opinions))
        return Lesson(sample, within(markup.marks, at), len(self.names)), Marks.joined(choices)

    def _rehearsal(self, markup: Markup, given: Given) -> Index:
        """The marked documents and a few more, indexed as new text would be: no mark makes a candidate."""
        tokens, grammar = self.index.tokens, self.index.grammar
        sizes = np.diff(tokens.first)
        room = REHEARSED - sizes[markup.documents].sum()
        others = np.setdiff1d(np.flatnonzero(sizes <= room), markup.documents)
        documents = np.union1d(markup.documents, others[np.cumsum(sizes[others]) <= room])
        marked = typed_keys([tokens.text(*run) for run, _ in self.judged.spans()])
        typed = np.concatenate([*given.seeds, *given.accepted])
        grammar = replace(grammar, given=np.union1d(np.setdiff1d(grammar.given, marked), typed))
        return Index.apply(subset(tokens, documents), grammar, NO_RUNS)
