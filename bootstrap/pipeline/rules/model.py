"""Run the learned rules, and then the user's, over what the tagger found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bootstrap.arrays import Bools, Codes, covered
from bootstrap.evidence import SEED, Marks
from bootstrap.language.index import Index
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.rules import actions
from bootstrap.rules.board import MODEL, NONE_TAGGED, Board, Tagged
from bootstrap.rules.learning.lesson import rules_of
from bootstrap.rules.phrases import Phrases
from bootstrap.task.rules.parsing import parse_rules
from bootstrap.task.spec import Task

Said = tuple[tuple[str, str], ...]  # phrases, each after its class


@dataclass(frozen=True)
class Ruled:
    """What the rules made of one index."""

    board: Board
    learned: int  # how many of the board's rules, which come first
    refused: dict[str, Codes]  # the keys of the phrases that each class may not have
    classified: Classified | None  # with the rules' choice of mentions
    for_slots: Classified | None  # the same, where that choice also binds the slot filler

    def credits(self) -> list[str]:
        """For each mark, the rule that made it, if one did."""
        return [
            "" if rule == MODEL else self.board.rules[rule].text for rule in self.board.tagged.rule.tolist()
        ]


@dataclass(frozen=True)
class RuleModel:
    """The user's rules are in the task. The rest is what the user has said that rules must respect."""

    learned: str = ""
    accepted: Said = ()
    refused: Said = ()
    untaught: tuple[str, ...] = ()  # classes of which the model has no example

    def apply(self, index: Index, task: Task, names: Sequence[str], classified: Classified | None) -> Ruled:
        accepted, refused = (_keys(index, names, said) for said in (self.accepted, self.refused))
        marks = classified.marks if classified else NONE_TAGGED
        board = Board(index.tokens, task, names, marks, lambda tagged: _listed(index, tagged, refused))
        before = board.tagged
        for rules in (rules_of(self.learned), [rule for file in task.rules for rule in parse_rules(file)]):
            actions.run(board, rules)
        _restore(board, before[_listed(index, before, accepted)])
        if not classified:
            return Ruled(board, board.settled, refused, None, None)
        after = board.tagged
        chosen = classified.with_marks(index, Marks(after.start, after.end, after.label, after.confidence))
        return Ruled(
            board, board.settled, refused, chosen, _binding(index, board, before, chosen, self.untaught)
        )


def _keys(index: Index, names: Sequence[str], said: Said) -> dict[str, Codes]:
    return {name: index.keys_of([phrase for of, phrase in said if of == name]) for name in names}


def _listed(index: Index, tagged: Tagged, keys: dict[str, Codes]) -> Bools:
    """Whether each is among its class's phrases. `keys` has the classes in the order of their labels."""
    found = np.zeros(len(tagged.start), bool)
    for label, some in enumerate(keys.values()):
        if len(some) and len(own := np.flatnonzero(tagged.label == label)):
            found[own] = np.isin(index.spelling.keys(tagged.start[own], tagged.end[own]), some)
    return found


def _restore(board: Board, vouched: Tagged) -> None:
    """A phrase that the user said yes to keeps its class, though a rule may make it part of a longer one."""
    own, other = board.tagged.overlapping(vouched.start, vouched.end)
    old, new = vouched[own], board.tagged[other]
    holds = (new.start <= old.start) & (old.end <= new.end)
    kept = holds & ((new.label == old.label) | (new.end - new.start > old.end - old.start))
    board.put(vouched[np.delete(np.arange(len(vouched.start)), own[kept])])


def _binding(
    index: Index, board: Board, before: Tagged, chosen: Classified, untaught: Sequence[str]
) -> Classified:
    """The slot filler takes the rules' phrases as it takes seeds, and passes over what the rules took away."""
    mentions, after, size = index.mentions, board.tagged, index.tokens.size
    given, fitness, tags = chosen.typing.given.copy(), chosen.fitness.copy(), chosen.tags
    chance, likeliest = tags.chance.copy(), tags.likeliest.copy()
    made, closed = after[after.rule != MODEL], board.labels([*board.forgotten, *untaught])
    untouched = Phrases.of(index.tokens, (after.start[after.rule == MODEL], after.end[after.rule == MODEL]))
    changed = Tagged.joined([before[~untouched.has(before.start, before.end)], made])
    for label in np.unique(changed.label).tolist():
        own = changed[changed.label == label]
        given[mentions.holding(covered(size, own.start, own.end)), label] = -SEED
    given[~mentions.holding(~board.erased)] = given[:, closed] = -SEED
    chance[np.isin(likeliest, closed)] = 0
    at = mentions.at(made.start, made.end)
    at, made = at[at >= 0], made[at >= 0]
    given[at, made.label], fitness[at, made.label] = SEED, 0
    chance[at], likeliest[at] = made.confidence, made.label
    return replace(
        chosen,
        typing=replace(chosen.typing, given=given),
        fitness=fitness,
        taught=np.where(np.isin(np.arange(len(chosen.taught)), closed), 0, chosen.taught),
        tags=replace(tags, chance=chance, likeliest=likeliest),
    )
