"""Scores for templates, by the measure of Du, Rush and Cardie (2021)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bootstrap.judgments import KeyTemplate
from bootstrap.scoring.layers import Layers
from bootstrap.scoring.names import normalise
from bootstrap.scoring.pairing import best_pairs
from bootstrap.scoring.slots import Filler, SlotCounts, count_slot, is_right
from bootstrap.scoring.tally import Tally

EITHER = " / "  # a key's "attack / bombing" accepts both types


@dataclass(frozen=True)
class TemplateScores:
    types: Tally
    fillers: Tally
    slots: Mapping[str, SlotCounts]
    documents: Mapping[str, Tally]  # each document's part of `total`, for resampling

    @property
    def total(self) -> Tally:
        """The type counts as one more slot."""
        return self.types + self.fillers

    @property
    def all_slots(self) -> SlotCounts:
        return sum(self.slots.values(), SlotCounts())

    def to_json(self) -> dict[str, Any]:
        return {
            **self.total.to_json(),
            "types": self.types.to_json(),
            "fillers": self.fillers.to_json(),
            "slots": {slot: counts.to_json() for slot, counts in self.slots.items()},
            "all_slots": self.all_slots.to_json(),
        }


@dataclass(frozen=True)
class _Normalised:
    types: frozenset[str]
    slots: Mapping[str, Sequence[Filler]]
    source: KeyTemplate

    @classmethod
    def of(cls, template: KeyTemplate) -> "_Normalised":
        slots = {
            slot: [frozenset(map(normalise, names)) for names in fillers]
            for slot, fillers in template.slots.items()
        }
        return cls(frozenset(template.event.split(EITHER)), slots, template)

    def order(self) -> tuple[list[str], list[tuple[str, list[list[str]]]]]:
        """Equally good pairings can differ by slot, and the choice must not hang on a file's order."""
        return sorted(self.types), sorted((s, sorted(map(sorted, f))) for s, f in self.slots.items())


_ABSENT = _Normalised(frozenset(), {}, KeyTemplate("", {}))


def score_templates(pairs: Sequence[tuple[Layers, Layers]]) -> TemplateScores:
    types, fillers = Tally(), Tally()
    slots: dict[str, SlotCounts] = defaultdict(SlotCounts)
    documents = {gold.id: Tally() for gold, _ in pairs}
    for gold, predicted in pairs:
        for key, guess in _align(gold.templates or (), predicted.templates or ()):
            of_type, of_fillers = _tally_type(key, guess), _tally_fillers(key, guess)
            types += of_type
            fillers += of_fillers
            documents[gold.id] += of_type + of_fillers
            for slot in {*key.slots, *guess.slots}:
                slots[slot] += count_slot(key.slots.get(slot, ()), guess.slots.get(slot, ()))
    return TemplateScores(types, fillers, dict(sorted(slots.items())), documents)


def mismatches(
    gold: Sequence[KeyTemplate], predicted: Sequence[KeyTemplate]
) -> Iterator[tuple[str, str, str]]:
    """What is "missing" or "spurious": a whole template's event and fillers, or else a slot and one filler."""
    for key, guess in _align(gold, predicted):
        for kind, own, other in (("missing", key, guess), ("spurious", guess, key)):
            event, slots = own.source.event, own.source.slots
            if other is _ABSENT:
                yield kind, event, "; ".join(names[0] for fillers in slots.values() for names in fillers)
                continue
            for slot, fillers in own.slots.items():
                for filler, names in zip(fillers, slots[slot], strict=True):
                    pairs = (
                        (filler, one) if own is key else (one, filler) for one in other.slots.get(slot, ())
                    )
                    if not any(is_right(*pair) for pair in pairs):
                        yield kind, f"{event}: {slot}", names[0]


def _align(
    gold: Sequence[KeyTemplate], predicted: Sequence[KeyTemplate]
) -> Iterator[tuple[_Normalised, _Normalised]]:
    """Every template once, with its partner or else with `_ABSENT`."""
    gold, predicted = _without_repeats(gold, predicted)
    keys = sorted(map(_Normalised.of, gold), key=_Normalised.order)
    guesses = sorted(map(_Normalised.of, predicted), key=_Normalised.order)
    partners = dict(best_pairs(keys, guesses, _worth))
    for row, key in enumerate(keys):
        yield key, guesses[partners[row]] if row in partners else _ABSENT
    taken = set(partners.values())
    yield from ((_ABSENT, guess) for column, guess in enumerate(guesses) if column not in taken)


def _without_repeats(
    gold: Sequence[KeyTemplate], predicted: Sequence[KeyTemplate]
) -> tuple[list[KeyTemplate], list[KeyTemplate]]:
    """Count identical gold templates once, as the published scorer does.

    A prediction may repeat just what the key repeats, so that a key scores 1 against itself.
    """
    keys: list[KeyTemplate] = []
    guesses = list(predicted)
    for template in gold:
        if template not in keys:
            keys.append(template)
        elif guesses.count(template) > 1:
            guesses.remove(template)
    return keys, guesses


def _worth(key: _Normalised, guess: _Normalised) -> float:
    """No pairing changes the denominators, so the best is the one that adds most to the numerators."""
    of_type = _tally_type(key, guess)
    if not of_type.right:
        return 0
    gain = of_type + _tally_fillers(key, guess)
    return gain.right + gain.found


def _tally_type(key: _Normalised, guess: _Normalised) -> Tally:
    right = int(guess is not _ABSENT and guess.types <= key.types)
    return Tally(right, int(guess is not _ABSENT), right, int(key is not _ABSENT))


def _tally_fillers(key: _Normalised, guess: _Normalised) -> Tally:
    """As in the published scorer, two fillers that name one entity are both right, and find it once."""
    total = Tally()
    for slot in {*key.slots, *guess.slots}:
        gold, predicted = key.slots.get(slot, ()), guess.slots.get(slot, ())
        right = sum(any(is_right(entity, filler) for entity in gold) for filler in predicted)
        found = sum(any(is_right(entity, filler) for filler in predicted) for entity in gold)
        total += Tally(right, len(predicted), found, len(gold))
    return total
