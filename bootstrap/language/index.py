"""Parse once, then only arrays: all that the learners may see of a set of documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from bootstrap.arrays import Bools, Codes, Floats, Ints, best_first, locate, thinned, unit, unshared
from bootstrap.document import Passage
from bootstrap.language import abbreviations, mentions
from bootstrap.language.columns import columns_in, incidence
from bootstrap.language.contexts import Contexts
from bootstrap.language.edges import PRIORS, Collocations, edge_features
from bootstrap.language.kinds import Adjectives, Kind, token_kinds
from bootstrap.language.mentions import Mentions
from bootstrap.language.runs import Runs
from bootstrap.language.space import Space
from bootstrap.language.spelling import Spelling, most_tokens, phrase_keys
from bootstrap.language.tokens import Tokens
from bootstrap.language.values import built_in_spans

WHOLE, WHOLE_NAME = -0.7, -2.2  # the least wholeness of a phrase, and of a name, that stands alone
EXAMPLES = 5
SPELLINGS_SEEN = 25


@dataclass(frozen=True)
class Grammar:
    """What a corpus and its seeds teach about reading, whatever the classes."""

    language: str
    space: Space
    adjectives: Adjectives
    collocations: Collocations
    given: Codes  # the keys of the user's phrases, which are candidates wherever they occur
    longest_given: int
    outlines: Codes


class Index:
    def __init__(
        self, tokens: Tokens, spelling: Spelling, vectors: Floats, grammar: Grammar, marked: Runs
    ) -> None:
        self.tokens, self.spelling, self.vectors, self.grammar = tokens, spelling, vectors, grammar
        self.kinds = token_kinds(tokens, vectors, grammar.adjectives)
        built_in = built_in_spans(tokens, grammar.language)
        short, long = abbreviations.definitions(tokens)
        self.mentions: Mentions = mentions.collect(
            tokens,
            spelling,
            mentions.noun_runs(tokens, self.kinds),
            mentions.outlined_runs(tokens, self.kinds, grammar.outlines),
            spelling.find(grammar.given, grammar.longest_given),
            tokens.entities,
            built_in[:2],
            marked,
            short,
            long,
        )
        self.long_form = abbreviations.long_forms(self.mentions, short, long)
        self.built_in = np.full(len(self.mentions), -1)  # each mention's position in BUILT_IN_CLASSES
        self.built_in[self.mentions.at(*built_in[:2])] = built_in[2]

    @classmethod
    def fit(
        cls, tokens: Tokens, language: str, seeds: Sequence[str], others: Sequence[str], marked: Runs
    ) -> "Index":
        """Index the corpus that is learned from. `others` are phrases that the user has judged."""
        space, spelling = Space.fit(tokens), Spelling(tokens)
        vectors = space.place(tokens)
        adjectives = Adjectives.fit(tokens, vectors)
        kinds = token_kinds(tokens, vectors, adjectives)
        found = spelling.find(typed_keys(seeds), most_tokens(seeds))
        outlines = mentions.unusual_outlines(tokens, kinds, found, spelling.keys(*found))
        given = [*seeds, *others]
        grammar = Grammar(
            language,
            space,
            adjectives,
            Collocations.fit(tokens),
            np.unique(typed_keys(given)),
            most_tokens(given),
            outlines,
        )
        return cls(tokens, spelling, vectors, grammar, marked)

    @classmethod
    def apply(cls, tokens: Tokens, grammar: Grammar, marked: Runs) -> "Index":
        """Index other documents in the same terms."""
        return cls(tokens, Spelling(tokens), grammar.space.place(tokens), grammar, marked)

    @cached_property
    def contexts(self) -> Contexts:
        return Contexts(self.tokens)

    @cached_property
    def by_phrase(self) -> csr_array:
        """Phrase by mention."""
        found = self.mentions
        return incidence(found.phrase, np.arange(len(found)), (len(found.keys), len(found)))

    @cached_property
    def entity(self) -> Bools:
        """Whether each mention is exactly one of the parser's named entities."""
        exact = np.zeros(len(self.mentions), bool)
        exact[self.mentions.at(*self.tokens.entities)] = True
        return exact

    @cached_property
    def edges(self) -> csr_array:
        return edge_features(self.tokens, self.kinds, self.mentions, self.entity)

    @cached_property
    def wholeness(self) -> Floats:
        """Log odds that each mention is a whole phrase; about zero for one that is."""
        return self.edges @ PRIORS + self.grammar.collocations.evidence(self.tokens, self.mentions)

    @cached_property
    def named(self) -> Bools:
        """Whether each mention is written as a name."""
        proper, last = self.tokens.proper, self.mentions.end - 1
        return proper[self.mentions.start] & (proper[last] | (self.kinds[last] == Kind.NUMBER) | self.entity)

    @cached_property
    def cuts_name(self) -> Ints:
        """At how many of its edges each mention cuts a run of capitalised words."""
        joined = (
            np.append(self.tokens.proper & np.roll(self.tokens.proper, 1), False)
            & ~self.tokens.opens_sentence
        )
        return joined[self.mentions.start].astype(int) + joined[self.mentions.end]

    @cached_property
    def whole(self) -> Bools:
        """Whether each mention stands alone as a phrase."""
        name = self.named & (self.entity | ((self.cuts_name == 0) & (self.wholeness > WHOLE_NAME)))
        return name | (self.wholeness > WHOLE)

    def neighbours(self, rows: Ints, dimensions: int) -> tuple[Floats, Floats]:
        """The vectors of the tokens before and after these mentions; zero past the end of a block."""
        start, end, opens = self.mentions.start[rows], self.mentions.end[rows], self.tokens.opens_block
        following = np.minimum(end + (self.kinds[end % self.tokens.size] == Kind.LINK), self.tokens.size - 1)
        return (
            self.vectors[start - 1, :dimensions] * ~opens[start, None],
            self.vectors[following, :dimensions] * ~opens[end, None],
        )

    def mean_vectors(self, rows: Ints) -> Floats:
        """A unit vector for each of these mentions, from all its tokens."""
        return unit(self._tokens_of[rows] @ self.vectors)

    @cached_property
    def _tokens_of(self) -> csr_array:
        return incidence(*self.mentions.inside, (len(self.mentions), self.tokens.size))

    def apart(self, rows: Ints, priority: Floats) -> Ints:
        """These mentions by falling priority, less any that overlaps one before it."""
        return rows[unshared(self.mentions.start[rows], self.mentions.end[rows], best_first(priority))]

    def keys_of(self, phrases: Sequence[str]) -> Codes:
        """Each phrase's key. Where capitals hide whether it is a plural, the corpus decides."""
        typed, lowered = typed_keys(phrases).reshape(2, -1)
        known = self.mentions.keys
        return np.where((locate(typed, known) < 0) & (locate(lowered, known) >= 0), lowered, typed)

    def mentions_of(self, phrase: int) -> Ints:
        return columns_in(self.by_phrase, phrase)

    def text(self, mention: int) -> str:
        return self.tokens.text(self.mentions.start[mention], self.mentions.end[mention])

    def passage(self, mention: int) -> Passage:
        return self.tokens.passage(self.mentions.start[mention], self.mentions.end[mention])

    def name(self, phrase: int, among: Ints | None = None) -> str:
        """The phrase as the corpus most often spells it, or as these of its mentions do."""
        found = self.mentions_of(phrase) if among is None or not len(among) else among
        spellings = [self.text(mention) for mention in thinned(found, SPELLINGS_SEEN)]
        return max(dict.fromkeys(spellings), key=spellings.count)

    def extractions(self, pattern: int, preferred: Ints) -> Ints:
        """The mention that each match of a pattern extracts: one of the `preferred`, or else the most whole."""
        best = self._most_whole.copy()
        best[self.mentions.head[preferred]] = preferred
        found = best[np.unique(self.contexts.argument[self.contexts.pattern.ids == pattern])]
        return found[found >= 0]

    @cached_property
    def _most_whole(self) -> Ints:
        order = np.argsort(self.wholeness, kind="stable")
        best = np.full(self.tokens.size, -1)
        best[self.mentions.head[order]] = order
        return best

    def examples(self, mentions: Ints, count: int = EXAMPLES) -> tuple[Passage, ...]:
        """Some of these mentions, drawn at random, and the same on every run."""
        return tuple(map(self.passage, _draw(mentions, count)))

    def word_examples(self, tokens: Ints) -> tuple[Passage, ...]:
        return tuple(self.tokens.passage(token, token + 1) for token in _draw(tokens, EXAMPLES))


def _draw(items: Ints, count: int) -> Ints:
    return (
        np.random.default_rng(len(items)).choice(items, count, replace=False) if len(items) > count else items
    )


def typed_keys(phrases: Sequence[str]) -> Codes:
    """The keys of the phrases as typed, then in lower case."""
    return phrase_keys([*phrases, *(phrase.lower() for phrase in phrases)])
