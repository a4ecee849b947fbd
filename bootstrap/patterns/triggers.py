"""Find the words that signal each event, and learn which of their uses are in the event's sense."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from bootstrap.arrays import Bools, Floats, Ints, unit
from bootstrap.evidence import Hits
from bootstrap.language.columns import average, codes, incidence
from bootstrap.language.index import Index
from bootstrap.language.tokens import Tokens
from bootstrap.regression import Blocks, Linear, fit_logistic
from bootstrap.task.spec import Event

GAP = 4  # tokens that may part a verb from the rest of its trigger: "took two nuns hostage"
LONGEST_ENDING = 5
KINSHIP = 0.35  # the least cosine of a word to the trigger that it seems to be made from
LEARNED_TRUST = 0.5
SENSE_RIDGE = 1.0
SENSE_DIMENSIONS = 64


@dataclass(frozen=True)
class Trigger:
    event: int
    phrase: str
    forms: tuple[str, ...]  # of its first word
    trust: float = 1.0
    precision: float | None = None  # of one that was learned


@dataclass(frozen=True)
class Triggers:
    triggers: tuple[Trigger, ...]
    sense: Linear | None = None

    @classmethod
    def fit(cls, index: Index, events: Sequence[Event]) -> "Triggers":
        """A one-word trigger also stands for the words made from it: "kidnap" for "kidnappers"."""
        given = [
            (number, " ".join(phrase.lower().replace("-", " ").split()))
            for number, event in enumerate(events)
            for phrase in event.triggers
        ]
        taken = {phrase for _, phrase in given}
        return cls(
            tuple(
                Trigger(number, phrase, (phrase.split()[0], *sorted(_kin(index, phrase) - taken)))
                for number, phrase in given
                if phrase
            )
        )

    def find(self, index: Index, signals: tuple[Ints, Ints]) -> Hits:
        """`signals` are more tokens, with their events, that the user's patterns found."""
        tokens = index.tokens
        # Of two triggers on one word, the longer wins, and then the one that is spelled as it was given.
        none = np.zeros(len(signals[0]))
        found = [(signals[0], signals[1], none.astype(np.uint64), none, none + 1)]
        for trigger in self.triggers:
            at = _match(tokens, trigger)
            rank = (
                2 * trigger.trust * len(trigger.phrase.split())
                + 0.5 * tokens.lower.isin(trigger.forms[0])[at]
            )
            found.append(
                (
                    at,
                    np.full(len(at), trigger.event),
                    codes([trigger.phrase]).repeat(len(at)),
                    rank,
                    np.full(len(at), trigger.trust),
                )
            )
        token, event, trigger_code, rank, trust = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-rank, token))
        order = order[np.unique(token[order], return_index=True)[1]]
        hits = Hits(token[order], event[order], trigger_code[order], trust[order].astype(np.float32))
        return (
            replace(hits, sense=hits.sense * expit(self.sense(_surroundings(index, hits))))
            if self.sense
            else hits
        )

    def with_senses(self, index: Index, hits: Hits, relevance: Floats) -> "Triggers":
        """A trigger in an irrelevant document is taken to have another sense, as in "heart attack"."""
        if not len(hits.token):
            return self
        targets = np.clip(relevance[index.tokens.document[hits.token]], 0.01, 0.99)
        return replace(self, sense=fit_logistic(_surroundings(index, hits), targets, SENSE_RIDGE))


def density(tokens: Tokens, triggers: Ints) -> Floats:
    """For each document, how thick it is with these tokens, early ones counting most."""
    document, place = tokens.document[triggers], tokens.sentences_before(triggers)
    weight = np.bincount(document, 1 / (1 + place / 3), len(tokens.documents))
    return np.sqrt(weight / np.sqrt(np.maximum(np.diff(tokens.first), 1)))


def _is(tokens: Tokens, *words: str) -> Bools:
    return tokens.lower.isin(*words) | tokens.lemma.isin(*words)


def _match(tokens: Tokens, trigger: Trigger) -> Ints:
    """The head token of each match."""
    last = head = np.flatnonzero(_is(tokens, *trigger.forms))
    room = (
        np.where(tokens.pos.isin("VERB")[last], GAP, 0)
        + tokens.word.isin("-")[(last + 1) % max(tokens.size, 1)]
    )
    for word in trigger.phrase.split()[1:]:
        places = np.append(np.flatnonzero(_is(tokens, word)), tokens.size + GAP + 2)
        following = places[np.searchsorted(places, last, side="right")]
        near = following - last - 1 <= room
        near[near] = tokens.sentence[following[near]] == tokens.sentence[last[near]]
        head, last, room = head[near], following[near], room[near]
        head = np.where(tokens.depth[last] < tokens.depth[head], last, head)
    return head


def _kin(index: Index, phrase: str) -> set[str]:
    tokens = index.tokens
    stem = phrase.removesuffix("e")
    own = _is(tokens, phrase)
    if " " in phrase or len(stem) < 3 or not own.any():
        return set()
    like = tokens.lower.where(
        lambda w: w.startswith(stem) and w.isalpha() and len(w) <= len(stem) + LONGEST_ENDING
    )
    at = np.flatnonzero(like & ~own & ~(tokens.proper & ~tokens.recased))
    words, word = np.unique(tokens.lower.ids[at], return_inverse=True)
    cosine = unit(average(word, len(words)) @ index.vectors[at]) @ unit(index.vectors[own].mean(axis=0))
    return {tokens.lower.names[one] for one in words[cosine > KINSHIP]}


def _surroundings(index: Index, hits: Hits) -> Blocks:
    tokens, vectors = index.tokens, index.vectors[:, :SENSE_DIMENSIONS]
    nearby = np.flatnonzero(np.isin(tokens.sentence, tokens.sentence[hits.token]) & ~tokens.stop_word)
    sentences = incidence(
        tokens.sentence[nearby], np.arange(len(nearby)), (len(tokens.sentence_first), len(nearby))
    )
    return [2 * vectors[hits.token], 2 * unit(sentences[tokens.sentence[hits.token]] @ vectors[nearby])]
