"""Scores pairs of mentions by one of three methods, and learns from the user's judgments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints
from bootstrap.discourse.coreference.candidates import candidate_pairs
from bootstrap.discourse.coreference.chains import Chains
from bootstrap.discourse.coreference.cues import Cues, describe
from bootstrap.discourse.coreference.doubts import best_of_each, doubts
from bootstrap.discourse.coreference.joining import join
from bootstrap.discourse.coreference.links import Link, judged_pairs, mentions_meant
from bootstrap.discourse.coreference.sieve import sieve
from bootstrap.discourse.coreference.traits import Traits
from bootstrap.discourse.coreference.weights import WEIGHTS
from bootstrap.discourse.tree import Tree
from bootstrap.language.runs import Run
from bootstrap.language.tokens import Tokens
from bootstrap.methods import AUTO
from bootstrap.regression import fit_logistic

RIDGE = 4.0  # how firmly the weights resist the answers
FEWEST_FOR_TREE = 15  # examples of each answer, for one form of anaphor
PLAUSIBLE = -6.0  # log odds; a marked document's many pairs below this would teach nothing new


@dataclass(frozen=True)
class Resolver:
    """`corrections` and `trees` are keyed by the form of the anaphor, and corrections then by cue."""

    method: str = AUTO
    corrections: dict[str, dict[str, float]] = field(default_factory=dict)
    trees: dict[str, Tree] = field(default_factory=dict)

    @classmethod
    def fit(
        cls, tokens: Tokens, links: Sequence[Link], clusters: Sequence[Sequence[Run]], method: str
    ) -> "Resolver":
        """`clusters` are complete for their documents: a mention outside them corefers with nothing."""
        if method == "sieve" or not (links or clusters):
            return cls(method)
        traits = Traits(tokens)
        examples = zip(judged_pairs(traits, links), _gold_pairs(traits, clusters), strict=True)
        first, second, same = map(np.concatenate, examples)
        parts = defaultdict(list)
        for form, rows, cues in describe(traits, first, second):
            parts[form].append((cues, same[rows]))
        corrections, trees = {}, {}
        for form, chunks in parts.items():
            cues = {name: np.concatenate([chunk[name] for chunk, _ in chunks]) for name in chunks[0][0]}
            answers = np.concatenate([answer for _, answer in chunks])
            prior = _weigh(WEIGHTS[form], cues)
            if method == AUTO:
                model = fit_logistic([_matrix(cues)], answers, RIDGE, offset=prior, intercept=0.0)
                corrections[form.name] = dict(zip(cues, model.weights.tolist(), strict=True))
            elif min(answers.sum(), (~answers).sum()) >= FEWEST_FOR_TREE:
                trees[form.name] = Tree.fit(_matrix(cues), answers, prior)
        return cls(method, corrections, trees)

    def resolve(self, tokens: Tokens, links: Sequence[Link] = ()) -> Chains:
        traits = Traits(tokens)
        first, second = candidate_pairs(traits)
        weighed, scores = self._scores(traits, first, second)
        judged = judged_pairs(traits, links)
        entity, part = join(traits, first, second, scores, judged)
        return Chains.of(traits, entity, part, doubts(traits, first, second, weighed, settled=judged[1]))

    def _scores(self, traits: Traits, first: Ints, second: Ints) -> tuple[Floats, Floats]:
        """By the weights, which alone can say what is in doubt, and by the method."""
        weighed, scores = np.zeros((2, len(first)))
        for form, rows, cues in describe(traits, first, second):
            odds = _weigh(WEIGHTS[form], cues) + _weigh(self.corrections.get(form.name, {}), cues)
            weighed[rows] = odds
            scores[rows] = odds if self.method == AUTO else sieve(form, cues)
            if form.name in self.trees:
                scores[rows] = self.trees[form.name](_matrix(cues), odds, scores[rows])
        return weighed, scores


def _weigh(weights: dict[str, float], cues: Cues) -> Floats:
    # A matrix product would round by the pair's place in the batch, and so break ties differently.
    return sum((weight * cues[name] for name, weight in weights.items()), np.zeros(len(cues["bias"])))


def _matrix(cues: Cues) -> Floats:
    return np.stack(list(cues.values()), axis=1, dtype=np.float32)


def _gold_pairs(traits: Traits, clusters: Sequence[Sequence[Run]]) -> tuple[Ints, Ints, Bools]:
    """Each mention of the marked documents with its best antecedent: every question that could be asked."""
    if not clusters:
        return np.zeros(0, int), np.zeros(0, int), np.zeros(0, bool)
    runs = [run for cluster in clusters for run in cluster]
    meant = mentions_meant(traits, runs)
    entity = -1 - np.arange(traits.size)
    entity[meant[meant >= 0]] = np.repeat(np.arange(len(clusters)), list(map(len, clusters)))[meant >= 0]
    entity = np.where((traits.host >= 0) & (entity < 0), entity[traits.host], entity)
    first, second = candidate_pairs(traits)
    marked = np.isin(traits.document[second], traits.tokens.document[[start for start, _ in runs]])
    first, second = first[marked], second[marked]
    scores = Resolver()._scores(traits, first, second)[0]
    best = best_of_each(second, scores)
    best = best[scores[best] > PLAUSIBLE]
    return first[best], second[best], entity[first[best]] == entity[second[best]]
