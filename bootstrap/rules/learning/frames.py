"""Case frames, which CRYSTAL and PALKA start from: a word, and the fillers that are its arguments."""

from collections import defaultdict
from dataclasses import dataclass, replace

from bootstrap.language.contexts import NONE, Relation
from bootstrap.rules.learning.covering import Found
from bootstrap.rules.learning.hierarchy import united
from bootstrap.rules.learning.keys import Filled, Fillers, Keys
from bootstrap.rules.learning.wording import word_at
from bootstrap.task.spec import Task

ANY_WORD = "[]"
ROLES = {
    Relation.SUBJECT: "subject",
    Relation.PASSIVE_SUBJECT: "subject",
    Relation.OBJECT: "object",
    Relation.MARKED: "noun",
}

Place = tuple[Relation, str]  # with the preposition, if there is one


@dataclass(frozen=True)
class Frame:
    word: str  # as a rule spells it
    places: tuple[Place, ...]
    fillers: Fillers

    @classmethod
    def of(cls, keys: Keys, example: Fillers) -> "Frame | None":
        """Around the word that governs most of the fillers."""
        tokens, contexts = keys.board.tokens, keys.board.text.contexts
        governed: dict[int, dict[Place, Filled]] = defaultdict(dict)
        for filled in example:
            for link in contexts.links(filled.head):
                relation, marker, governor = (
                    contexts.relation[link],
                    contexts.marker[link],
                    contexts.governor[link],
                )
                if relation in ROLES and filled not in governed[governor].values():
                    place = (
                        Relation(relation),
                        "" if marker == NONE else word_at(tokens, marker, as_spelled=True),
                    )
                    governed[governor].setdefault(place, filled)
        if not governed:
            return None
        governor = max(governed, key=lambda token: len(governed[token]))
        places, fillers = zip(*sorted(governed[governor].items()), strict=True)
        return cls(word_at(tokens, governor, places[0][0] == Relation.PASSIVE_SUBJECT), places, fillers)

    @property
    def slots(self) -> dict[tuple[Place, str], Filled]:
        return {(place, one.slot): one for place, one in zip(self.places, self.fillers, strict=True)}

    def unified(self, other: "Frame", task: Task) -> "Frame":
        """The narrowest frame that covers both. They must share a slot in the same place."""
        shared = [(place, slot) for place, slot in self.slots if (place, slot) in other.slots]
        fillers = (
            replace(self.slots[key], classes=united(task, self.slots[key].classes, other.slots[key].classes))
            for key in shared
        )
        word = self.word if self.word == other.word else ANY_WORD
        return Frame(word, tuple(place for place, _ in shared), tuple(fillers))

    def trial(self, keys: Keys, fillers: Fillers = ()) -> Found:
        """With these fillers' classes in place of its own."""
        before, after = [], []
        for (relation, marker), filled in zip(self.places, fillers or self.fillers, strict=True):
            argument = filled.capture(ROLES[relation])
            if relation > Relation.PASSIVE_SUBJECT:
                after.append(f"{marker} {argument}".strip())
            else:
                before = [argument, *["was"] * (relation == Relation.PASSIVE_SUBJECT)]
        return keys.trial(" ".join([*before, self.word, *after]), int(self.word != ANY_WORD))
