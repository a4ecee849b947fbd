"""WHISK (Soderland 1999): grow each rule from one example, adding its terms while they lower the error."""

from collections.abc import Iterator
from functools import partial

from bootstrap.arrays import Bools
from bootstrap.rules.learning.covering import Found, Strategy, cover
from bootstrap.rules.learning.keys import Fillers, Keys
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.views import SYNTAX, Views, surface
from bootstrap.rules.learning.wording import word_at

MOST_TERMS = 3
MOST_OFFERED = 8  # words of an example, those nearest its fillers


def spans(lesson: Lesson) -> Iterator[str]:
    return grown(lesson, (*surface(lesson.board.task), *SYNTAX))


def grown(lesson: Lesson, views: Views) -> Iterator[str]:
    table = lesson.table(views)

    def propose(seed: int, uncovered: Bools) -> Found:
        return table.found(table.specialised(table.passed(seed), table.among(uncovered), table.bad))

    return lesson.written(table, cover(len(table.examples), propose))


def templates(keys: Keys) -> Strategy:
    """The fillers in their order, with gaps between them, and then the words around them one at a time."""
    tokens = keys.board.tokens

    def trial(terms: tuple[int, ...], fillers: Fillers) -> Found:
        items = [(one.start, one.end, one.capture()) for one in fillers]
        items = sorted([*items, *((at, at + 1, word_at(tokens, at)) for at in terms)])
        ends = [items[0][0], *(end for _, end, _ in items)]
        texts = ("... " * (start > end) + text for (start, _, text), end in zip(items, ends, strict=False))
        return keys.trial(" ".join(texts), len(terms))

    def propose(seed: int, _: Bools) -> Found:
        fillers = keys.examples[seed]
        sentence = tokens.sentence[fillers[0].head]
        distances = {
            at: min(max(one.start - at, at - one.end + 1) for one in fillers)
            for at in range(*tokens.sentence_first[sentence : sentence + 2])
        }
        near = [at for at, far in distances.items() if far == 1 or (far > 1 and not tokens.stop_word[at])]
        offered = sorted(near, key=distances.__getitem__)[:MOST_OFFERED]
        terms: tuple[int, ...] = ()
        while len(terms) < MOST_TERMS and trial(terms, fillers).wrong:
            options = [terms, *((*terms, at) for at in offered if at not in terms)]
            if (best := max(options, key=lambda option: trial(option, fillers).confidence)) == terms:
                break
            terms = best
        return keys.generalised(fillers, partial(trial, terms))

    return propose
