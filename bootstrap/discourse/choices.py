"""Fill a slot from its fixed set of values, by classifying the sentence that reports the event.

Sentences that use a value's own word are its first examples. A value that the reports hardly ever spell out,
such as "accomplished", takes the sentences that use no other's. The user's answers outweigh both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from bootstrap.arrays import Bools, Floats, ranges, unit
from bootstrap.language.columns import incidence
from bootstrap.language.index import Index
from bootstrap.language.runs import as_runs
from bootstrap.regression import Linear, fit_logistic
from bootstrap.results import Filler, Template
from bootstrap.task.spec import Event

DIMENSIONS = 64
SHORTEST_STEM = 4
UNSPOKEN = 0.02  # the share of reports under which a value counts as never spelled out
UNMARKED_WEIGHT, ANSWER_WEIGHT = 0.2, 5.0
SPOKEN_ODDS = 5.0

Templates = list[tuple[Template, ...]]  # by document
Said = Mapping[tuple[int, str, str], Mapping[str, bool]]  # by document, event and slot: each value's answer


@dataclass(frozen=True)
class Chooser:
    event: str
    slot: str
    values: tuple[str, ...]
    linear: Linear

    def chances(self, index: Index, templates: Templates, said: Said) -> dict[tuple[int, int], Floats]:
        """For each template of the event, by its document and its place there."""
        places, vectors, spoken = _see(index, templates, self.event, self.values)
        chances = softmax(self.linear([vectors]) + SPOKEN_ODDS * spoken, axis=1) if places else spoken
        return {
            place: _overruled(row, self.values, said.get((place[0], self.event, self.slot), {}))
            for place, row in zip(places, chances, strict=True)
        }


def learn_choosers(
    index: Index, events: Sequence[Event], templates: Templates, said: Said
) -> tuple[Chooser, ...]:
    choosers = []
    for event in events:
        for slot in (slot for slot in event.slots if slot.values):
            places, vectors, spoken = _see(index, templates, event.name, slot.values)
            uses = [min(_uses(index, word).sum() for word in _words(value)) for value in slot.values]
            rarest = np.arange(len(uses)) == len(uses) - 1 - np.argmin(uses[::-1])
            unspoken = rarest & (spoken.sum(axis=0) <= UNSPOKEN * len(places))
            marked = np.asarray(spoken.any(axis=1))
            targets = np.where(marked[:, None], spoken, unspoken if unspoken.any() else 1.0)
            weights = np.where(marked, 1, UNMARKED_WEIGHT * unspoken.any())
            for row, (document, _) in enumerate(places):
                if answers := said.get((document, event.name, slot.name)):
                    targets[row], weights[row] = (
                        _overruled(targets[row] + 0.1, slot.values, answers),
                        ANSWER_WEIGHT,
                    )
            targets /= np.maximum(targets.sum(axis=1, keepdims=True), 1e-9)
            linear = fit_logistic([vectors], targets, 1.0, weights, SPOKEN_ODDS * spoken)
            choosers.append(Chooser(event.name, slot.name, slot.values, linear))
    return tuple(choosers)


def with_choices(index: Index, choosers: Sequence[Chooser], templates: Templates, said: Said) -> Templates:
    filled = [list(some) for some in templates]
    for chooser in choosers:
        for (document, place), chances in chooser.chances(index, templates, said).items():
            template, value = filled[document][place], chooser.values[chances.argmax()]
            if chances.any():
                filler = Filler(chooser.slot, value, value, *template.sentence, float(chances.max()), "")
                filled[document][place] = replace(template, fillers=(*template.fillers, filler))
    return [tuple(some) for some in filled]


def _overruled(chances: Floats, values: Sequence[str], answers: Mapping[str, bool]) -> Floats:
    confirmed = np.array([answers.get(value, False) for value in values], float)
    left = confirmed if confirmed.any() else chances * [answers.get(value, True) for value in values]
    return np.asarray(left / max(left.sum(), 1e-9))


def _see(
    index: Index, templates: Templates, event: str, values: Sequence[str]
) -> tuple[list[tuple[int, int]], Floats, Floats]:
    """The event's templates, their sentences' vectors, and which values each sentence spells out."""
    tokens = index.tokens
    places = [
        (d, place) for d, some in enumerate(templates) for place, t in enumerate(some) if t.event == event
    ]
    runs = as_runs(tokens.covering(d, *templates[d][place].sentence) for d, place in places)
    sentences = incidence(*ranges(*runs), (len(places), tokens.size))
    spoken = np.ones((len(places), len(values)), np.float32)
    for column, value in enumerate(values):
        for word in _words(value):
            spoken[:, column] *= sentences @ _uses(index, word).astype(np.float32) > 0
        spoken[[templates[d][place].modality == value.lower() for d, place in places], column] = 1
    return places, 3 * unit((sentences @ index.vectors)[:, :DIMENSIONS]), spoken


def _words(value: str) -> list[str]:
    return value.lower().replace("_", " ").split() or [value]


def _uses(index: Index, word: str) -> Bools:
    """The tokens that are this word, whatever its ending."""
    stem = word[: max(SHORTEST_STEM, len(word) - 4)]
    return index.tokens.lower.where(lambda other: other.startswith(stem) if stem != word else other == word)
