"""Each lexicon's entries, with the chain from seed to pattern to phrase."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from bootstrap.arrays import Floats, Ints, best_first, group_max, locate, top
from bootstrap.evidence import NEVER, Tags
from bootstrap.findings import Entry, Loop, RankedPattern, Round, Source
from bootstrap.judgments import PhraseQuestion
from bootstrap.language.columns import columns_in
from bootstrap.language.index import Index
from bootstrap.lexicon.learning import Grown
from bootstrap.lexicon.pool import rlogf
from bootstrap.methods import AUTO
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.learning.run import Run
from bootstrap.rules.board import MODEL

NEAR_MISSES = 300  # kept for each class, so that `explain` can say why they are out
LEAST_SCORE = 0.25
MOST_RESEMBLED = 1500
MOST_LISTED = 5
CLOSENESS = 0.7  # the share of a score that depends on closeness to the seeds
RARITY = 0.5  # imagined mentions that were not tagged, so that one lucky mention does not top a lexicon


def lexicon_findings(run: Run) -> tuple[list[Entry], list[RankedPattern], list[Loop]]:
    if not (run.grown and run.model.classes and run.outcome.classified):
        return [], [], []
    entries, patterns = [], []
    for column, name in enumerate(run.model.classes.names):
        lexicon = _Lexicon(run, run.grown, run.outcome.classified, column, name)
        entries += lexicon.entries()
        patterns += lexicon.patterns()
    rounds = []
    for number in range(
        1, max([0, *(entry.round for entry in entries), *(one.round for one in patterns)]) + 1
    ):
        added: dict[str, list[str]] = {}
        for entry in entries:
            if entry.round == number and entry.accepted:
                added.setdefault(entry.class_name, []).append(entry.phrase)
        new = sorted((pattern for pattern in patterns if pattern.round == number), key=lambda p: -p.score)
        texts = tuple(dict.fromkeys(pattern.pattern for pattern in new))
        rounds.append(Round("lexicon", number, {name: tuple(some) for name, some in added.items()}, texts))
    return (
        entries,
        patterns,
        [Loop("lexicon", run.methods["lexicon"], tuple(rounds), run.grown.growth.stopped)],
    )


def phrase_scores(index: Index, tags: Tags, closeness: Floats, column: int) -> Floats:
    """The tagger's confidence in each phrase, less for one that it seldom tags or that lies far from the seeds."""
    mine = tags.label == column
    phrase, size = index.mentions.phrase[tags.mention[mine]], len(index.mentions.keys)
    times = np.bincount(phrase, minlength=size)
    confidence = np.bincount(phrase, tags.confidence[mine], size) / (times + RARITY)
    near = expit(np.bincount(phrase, closeness[tags.mention[mine], column], size) / np.maximum(times, 1))
    return (
        confidence
        * (times / index.mentions.frequency) ** 0.1
        * (1 - CLOSENESS * (1 - near))
        / (1 - CLOSENESS * (1 - near[times > 0].max(initial=0.5)))
    )


class _Lexicon:
    def __init__(self, run: Run, grown: Grown, classified: Classified, column: int, name: str) -> None:
        self.run, self.index, self.grown, self.column, self.name = run, run.index, grown, column, name
        self.tags = tags = classified.tags
        mentions, growth = run.index.mentions, grown.growth
        self.row = locate(np.arange(len(mentions.keys)), grown.phrases)  # each phrase's, in the pool
        self.seeds = grown.phrases[grown.pool.seeds[column]]
        self.given = np.concatenate([self.seeds, grown.phrases[grown.pool.accepted[column]]])
        self.round = np.append(growth.phrase_round[:, column], NEVER)[self.row]
        if run.methods["lexicon"] == AUTO:
            self.score = phrase_scores(run.index, tags, classified.typing.closeness, column)
            self.accepted = self.score >= LEAST_SCORE
            # A phrase that only its contexts vouch for is found after the last round.
            self.round = np.where(self.round == NEVER, max(growth.phrase_round.max(initial=0), 1), self.round)
        else:
            self.score = np.append(growth.score[:, column], 0)[self.row]
            self.accepted = self.round != NEVER
        self.score[self.given], self.accepted[self.given], self.round[self.given] = 1, True, 0
        self.extracts = grown.pool.counts.sign()
        members = self.accepted[grown.phrases]
        self.pattern_score = rlogf(self.extracts, members)
        self.precision = self.extracts.T @ members.astype(float) / np.maximum(self.extracts.sum(axis=0), 1)
        self.pattern_round = growth.pattern_round[:, column]
        self.listed = (self.pattern_round != NEVER) & ((self.pattern_score > 0) | (self.pattern_round == 0))
        lines = run.model.task.phrases(name)
        self.lines = list(zip(lines, locate(run.index.keys_of(lines), mentions.keys).tolist(), strict=True))
        self.typed = {phrase: line.lower() for line, phrase in reversed(self.lines)}
        self.tagged = np.zeros(len(mentions), bool)
        self.tagged[tags.mention[tags.label == column]] = True
        self.by_rule = np.zeros(len(mentions) + 1, bool)  # the last is for runs that are not candidates
        if ruled := run.outcome.ruled:
            made = ruled.board.tagged[ruled.board.tagged.rule != MODEL]
            self.by_rule[mentions.at(made.start, made.end)] = True

    def entries(self) -> list[Entry]:
        mentions, tags = self.index.mentions, self.tags
        members = np.flatnonzero(self.accepted)
        members = members[np.lexsort((-mentions.frequency[members], -self.score[members]))]
        found = [self._entry(*pair) for pair in zip(members.tolist(), self._resembled(members), strict=True)]

        refusals = self._refusals()
        refused = locate(self.index.keys_of([entry.phrase for entry in refusals]), mentions.keys)
        chance = group_max(mentions.phrase, tags.chance * (tags.likeliest == self.column), len(mentions.keys))
        chance[members] = chance[refused[refused >= 0]] = 0
        worth = chance * np.log2(1 + mentions.frequency) * (chance > 0.03)
        misses = top(worth, NEAR_MISSES)
        misses = misses[best_first(chance[misses])]
        return [
            *found,
            *self._absent(),
            *(self._miss(phrase, float(chance[phrase])) for phrase in misses),
            *refusals,
        ]

    def patterns(self) -> list[RankedPattern]:
        chosen, by_pattern = np.flatnonzero(self.listed), self.extracts.T.tocsr()
        found = []
        for pattern in chosen[best_first(self.pattern_score[chosen])]:
            phrases = self.grown.phrases[columns_in(by_pattern, pattern)]
            earlier = phrases[
                self.accepted[phrases] & (self.round[phrases] < max(self.pattern_round[pattern], 1))
            ]
            earlier = earlier[np.lexsort((-self.score[earlier], self.round[earlier]))]
            matches = self.index.extractions(pattern, self.tags.mention)
            found.append(
                RankedPattern(
                    self.index.contexts.pattern.names[pattern],
                    float(self.pattern_score[pattern]),
                    self.run.methods["lexicon"],
                    int(self.pattern_round[pattern]),
                    len(matches),
                    float(self.precision[pattern]),
                    class_name=self.name,
                    source="user" if self.pattern_round[pattern] == 0 else "learned",
                    support=tuple(map(self.index.name, earlier[:MOST_LISTED])),
                    examples=self.index.examples(matches),
                )
            )
        return found

    def _entry(self, phrase: int, resembles: str | None) -> Entry:
        own, row = self.index.mentions_of(phrase), self.row[phrase]
        tagged = own[self.tagged[own]]
        patterns = columns_in(self.extracts, row) if row >= 0 else own[:0]
        patterns = patterns[self.listed[patterns]]
        patterns = patterns[best_first(self.pattern_score[patterns])[:MOST_LISTED]]
        source: Source = "learned" if self.round[phrase] else "seed" if phrase in self.seeds else "user"
        finder = "A rule" if self.by_rule[tagged].any() else f"Round {self.round[phrase]}"
        reasons = {
            "seed": "It is a seed.",
            "user": "You said yes to it.",
            "learned": f"{finder} took it, and it is tagged in {len(tagged)} of {len(own)} places.",
        }
        return Entry(
            self.name,
            self._spelling(phrase),
            float(self.score[phrase]),
            source,
            int(self.round[phrase]),
            len(own),
            reason=reasons[source],
            patterns=tuple(self.index.contexts.pattern.names[pattern] for pattern in patterns),
            resembles=resembles,
            examples=self.index.examples(tagged if len(tagged) else own, 3),
        )

    def _miss(self, phrase: int, chance: float) -> Entry:
        if self.run.methods["lexicon"] != AUTO:
            reason = f"`{self.run.methods['lexicon']}` stopped before it reached this phrase."
        elif chance > 0.5:
            reason = "Its likely mentions are parts of other phrases, or too few among the rest."
        else:
            reason = f"Its likeliest mention has a chance of only {chance:.2f}."
        entry = self._entry(phrase, None)
        return replace(
            entry, score=min(chance, LEAST_SCORE), round=0, source="learned", accepted=False, reason=reason
        )

    def _resembled(self, members: Ints) -> list[str | None]:
        """For each member, the most similar one of an earlier round."""
        found: list[str | None] = [None] * len(members)
        vectors, pooled = self.grown.pool.vectors, self.row[members] >= 0
        for number in np.unique(self.round[members]):
            earlier = members[pooled & (self.round[members] < number)][:MOST_RESEMBLED]
            now = np.flatnonzero(pooled & (self.round[members] == number))
            if len(earlier):
                nearest = earlier[
                    (vectors[self.row[members[now]]] @ vectors[self.row[earlier]].T).argmax(axis=1)
                ]
                names = {one: self._spelling(one) for one in np.unique(nearest).tolist()}
                for place, one in zip(now.tolist(), nearest.tolist(), strict=True):
                    found[place] = names[one]
        return found

    def _spelling(self, phrase: int) -> str:
        """Of the corpus's spellings, the one that the user typed, or else the one most often tagged."""
        own = self.index.mentions_of(phrase)
        typed = self.typed.get(phrase)
        as_typed = (
            [one for one in own[:200].tolist() if self.index.text(one).lower() == typed] if typed else []
        )
        return self.index.name(phrase, np.array(as_typed, int) if as_typed else own[self.tagged[own]])

    def _absent(self) -> list[Entry]:
        """Seeds that the corpus lacks are entries still: other documents may have them."""
        reason = "It is a seed, but it is not in the corpus."
        return [Entry(self.name, line, 1.0, "seed", 0, 0, reason=reason) for line, at in self.lines if at < 0]

    def _refusals(self) -> list[Entry]:
        excluded = self.run.model.task.phrases(self.name, negative=True)
        refused: dict[str, Source] = dict.fromkeys(excluded, "seed")
        for question, answer in self.run.judgments.answers.items():
            if isinstance(question, PhraseQuestion) and question.class_name == self.name and not answer.yes:
                refused[question.phrase] = "user"
        found = locate(self.index.keys_of(list(refused)), self.index.mentions.keys)
        counts = np.append(self.index.mentions.frequency, 0)[found].tolist()
        reasons = {"seed": f"seeds/{self.name}.txt rules it out.", "user": "You said no to it."}
        return [
            Entry(self.name, phrase, 0.0, source, 0, count, accepted=False, reason=reasons[source])
            for (phrase, source), count in zip(refused.items(), counts, strict=True)
        ]
