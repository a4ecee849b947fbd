"""What the lexicons and the bootstrapped tagger say of each token, as features for a sequence tagger."""

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Floats, Ints
from bootstrap.evidence import Marks, Tags, Typing
from bootstrap.language.columns import incidence
from bootstrap.language.index import Index
from bootstrap.tagging.chain import LEAST_CHANCE, count_states, spelled

BEATEN = 0.3  # what is left of the chance of a candidate that was not tagged
SURE_ODDS = 6.0
LENGTH = 0.3  # log odds for each token, in choosing the phrase that a token belongs to


class Opinions:
    def __init__(self, index: Index, typing: Typing, tags: Tags) -> None:
        self._typing = typing
        mentions, size = index.mentions, index.tokens.size
        length = mentions.end - mentions.start

        def votes(rows: Ints, label: Ints, weight: Floats) -> csr_array:
            owner, token, state = spelled(Marks(mentions.start[rows], mentions.end[rows], label, weight))
            return incidence(token, state, (size, count_states(len(typing.of_names))), weight[owner])

        likely = np.flatnonzero(tags.chance > LEAST_CHANCE)
        chance = tags.chance[likely] * np.where(np.isin(likely, tags.mention), 1, BEATEN)
        self._tagged = votes(likely, tags.likeliest[likely], chance)
        given = np.flatnonzero((typing.given > 0).any(axis=1))
        given = index.apart(given, length[given])
        self._given = votes(given, typing.given[given].argmax(axis=1), np.ones(len(given)))

        owner, token = mentions.inside
        order = np.argsort((index.wholeness + LENGTH * length)[owner], kind="stable")
        self._phrase = np.full(size, -1)
        self._phrase[token[order]] = owner[order]
        self._word = mentions.at(np.arange(size), np.arange(size) + 1)

    def of(self, at: Ints) -> Floats:
        """The tagger's chance of each state, the state in a phrase of the user's, and how the words are typed."""
        tagged = self._tagged[at].toarray()
        inside = tagged.sum(axis=1)
        tagged /= np.maximum(inside, 1)[:, None]
        tagged[:, 0] = 1 - np.minimum(inside, 1)
        typed = (self._typed(mention[at]) for mention in (self._phrase, self._word))
        return np.hstack([tagged, self._given[at].toarray(), *typed], dtype=np.float32)

    def _typed(self, mention: Ints) -> Floats:
        known, typing = mention[mention >= 0], self._typing
        table = np.zeros((len(mention), 2 * len(typing.of_names)), np.float32)
        odds = 1 + np.clip(typing.odds[known] / SURE_ODDS, -1, 1)
        table[mention >= 0] = np.hstack([odds, typing.likeness[known]])
        return table
