"""What a learner of multi-slot rules has to go on for one event: the sentences that hold its templates' fillers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from bootstrap.arrays import Ints
from bootstrap.judgments import KeyTemplate
from bootstrap.language.spelling import Spelling, phrase_keys
from bootstrap.rules.board import Board
from bootstrap.rules.learning.covering import Found
from bootstrap.rules.learning.hierarchy import Classes, climbed
from bootstrap.rules.learning.lesson import rules_of
from bootstrap.rules.matcher import matches
from bootstrap.task.rules.writing import named
from bootstrap.task.spec import Event

MOST_FILLERS = 3  # in one rule
ANY_PHRASE = ("@name", "@entity", "@noun", "@noun_group")  # the top of every hierarchy


@dataclass(frozen=True, order=True)
class Filled:
    start: int
    end: int
    head: int
    slot: str
    classes: Classes

    def capture(self, role: str = "") -> str:
        return f"<{named(self.slot)}: {role}{' ' * bool(role)}[{'|'.join(map(named, self.classes))}]>"


Fillers = tuple[Filled, ...]
Place = tuple[int, int]  # a template, and a sentence


class Keys:
    """An example is the fillers that one sentence has of one template. Fewer of them are the examples after it."""

    def __init__(self, board: Board, event: Event, templates: Mapping[int, Sequence[KeyTemplate]]) -> None:
        self.board, self.event = board, event
        self._spelling, self._known = Spelling(board.tokens), _by_name(event, templates)
        self.examples: list[Fillers] = []
        self._at: dict[Place, list[int]] = defaultdict(list)
        for place, fillers in sorted(self._sentences().items()):
            for size in range(len(fillers), 0, -1):
                for some in combinations(fillers, size):
                    self._at[place].append(len(self.examples))
                    self.examples.append(some)
        self.trial: Callable[[str, int], Found] = cache(self._trial)

    def generalised(self, fillers: Fillers, trial: Callable[[Fillers], Found]) -> Found:
        """Move each filler's class along the hierarchy, or leave it for any phrase of the filler's kind."""

        def changed(at: int, classes: Classes) -> Fillers:
            return (*fillers[:at], replace(fillers[at], classes=classes), *fillers[at + 1 :])

        def tried(at: int, classes: Classes) -> Found:
            return trial(changed(at, classes))

        for at, filled in enumerate(fillers):
            run = np.array([filled.start]), np.array([filled.end])
            tops = [(kind,) for kind in ANY_PHRASE if self.board.phrases([kind]).has(*run)[0]]
            options = [climbed(self.board.task, filled.classes, partial(tried, at)), *tops[:1]]
            fillers = changed(at, max(options, key=lambda classes: tried(at, classes).confidence))
        return trial(fillers)

    def _sentences(self) -> dict[Place, Fillers]:
        """A filler is taken as the first class that has it: one of its slot's, or else any phrase."""
        found: dict[Place, dict[tuple[str, int], Filled]] = defaultdict(dict)
        slots, task = [slot for slot in self.event.slots if slot.classes], self.board.task
        own = [(slot.name, leaf) for slot in slots for name in slot.classes for leaf in task.leaves(name)]
        for slot, name in (*own, *((slot.name, kind) for kind in ANY_PHRASE for slot in slots)):
            for template, filler, filled in self._located(slot, name):
                others = found[template, int(self.board.tokens.sentence[filled.head])]
                if all(filled.end <= other.start or other.end <= filled.start for other in others.values()):
                    others.setdefault((slot, filler), filled)
        return {place: tuple(sorted(some.values()))[:MOST_FILLERS] for place, some in found.items()}

    def _located(self, slot: str, name: str) -> Iterator[tuple[int, int, Filled]]:
        phrases = self.board.phrases([name])
        columns = phrases.start.tolist(), phrases.end.tolist(), phrases.head.tolist()
        for start, end, head, homes in zip(*columns, self._homes(slot, *phrases.runs), strict=True):
            for template, filler in homes.items():
                yield template, filler, Filled(start, end, head, slot, (name,))

    def _homes(self, slot: str, start: Ints, end: Ints) -> list[dict[int, int]]:
        """For each run, the templates that have it in this slot, and which of the slot's fillers it is there."""
        documents, keys = self.board.tokens.document[start].tolist(), self._spelling.keys(start, end).tolist()
        return [self._known.get((at, slot, key), {}) for at, key in zip(documents, keys, strict=True)]

    def _trial(self, pattern: str, size: int) -> Found:
        """A match is right if one template has all of its fillers."""
        (rule,) = rules_of(f"{pattern} => fill {named(self.event.name)}")
        found, slots = matches(self.board, rule).apart(), [capture.name for capture in rule.captures]
        homes = [self._homes(slot, *found.captures[:, at].T) for at, slot in enumerate(slots)]
        hits, right = np.zeros(len(self.examples), bool), 0
        for sentence, first, *rest in zip(
            self.board.tokens.sentence[found.start].tolist(), *homes, strict=True
        ):
            if first and (shared := set(first).intersection(*rest)):
                right += 1
                for example in (at for template in shared for at in self._at.get((template, sentence), ())):
                    hits[example] |= all(filled.slot in slots for filled in self.examples[example])
        return Found(pattern, hits, right, len(found) - right, size)


def _by_name(
    event: Event, templates: Mapping[int, Sequence[KeyTemplate]]
) -> dict[tuple[int, str, int], dict[int, int]]:
    """By document, slot and the key of a name: the templates that have it, and as which filler."""
    known: dict[tuple[int, str, int], dict[int, int]] = defaultdict(dict)
    keys = [
        (document, key) for document, some in templates.items() for key in some if key.event == event.name
    ]
    for number, (document, key) in enumerate(keys):
        for slot, fillers in key.slots.items():
            for filler, names in enumerate(fillers):
                for spelled in phrase_keys(names).tolist():
                    known[document, slot, spelled][number] = filler
    return known
