"""LIEP (Huffman 1995): one rule for all of a sentence's fillers, from the syntactic paths between them.

An example that has a known path with other words on it adds those words to the rule.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from bootstrap.arrays import Bools
from bootstrap.language.tokens import Tokens
from bootstrap.rules.learning.covering import Found, Strategy
from bootstrap.rules.learning.keys import Fillers, Keys
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.views import SYNTAX, kinds, views
from bootstrap.rules.learning.whisk import grown
from bootstrap.rules.learning.wording import word_at

LONGEST = 10  # steps in all
MOST_JOINED = 12  # examples that are tried for their words

Words = tuple[frozenset[str], ...]  # those allowed at each node of a path


def spans(lesson: Lesson) -> Iterator[str]:
    """A lone phrase has no partner, so its path leads up towards the root."""
    return grown(lesson, (*kinds(lesson.board.task), *SYNTAX, *views("head.dep head.head.lemma")))


def templates(keys: Keys) -> Strategy:
    tokens = keys.board.tokens
    walks = [_walk(tokens, example) for example in keys.examples]
    outlines = [_outline(tokens, walk, example) for walk, example in zip(walks, keys.examples, strict=True)]
    alike = defaultdict(list)
    for number, outline in enumerate(outlines):
        alike[outline].append(number)

    def words_of(example: int) -> Words:
        return tuple(frozenset([word_at(tokens, at)]) for at in walks[example])

    def trial(example: int, words: Words, fillers: Fillers) -> Found:
        waiting, texts = {filled.head: filled for filled in fillers}, []
        for at, step, allowed in zip(walks[example], ("", *outlines[example][0]), words, strict=True):
            choice = " | ".join(sorted(allowed)).join("()" if len(allowed) > 1 else ("", ""))
            again = any(filled.head == at for filled in fillers)
            texts += [step, waiting.pop(at).capture() if at in waiting else "[]" if again else choice]
        return keys.trial(" ".join(texts[1:]), 0)

    def propose(seed: int, _: Bools) -> Found | None:
        if not walks[seed]:
            return None
        fillers, words = keys.examples[seed], words_of(seed)
        for other in alike[outlines[seed]][:MOST_JOINED]:
            joined = tuple(some | more for some, more in zip(words, words_of(other), strict=True))
            if trial(seed, joined, fillers).confidence > trial(seed, words, fillers).confidence:
                words = joined
        return keys.generalised(fillers, partial(trial, seed, words))

    return propose


def _walk(tokens: Tokens, fillers: Fillers) -> list[int]:
    """Along the tree from each filler to the next. It is empty if there is no such short way."""
    walk = [fillers[0].head]
    for filled in fillers[1:]:
        up, down = _ancestors(tokens, walk[-1]), _ancestors(tokens, filled.head)
        if (top := next((at for at in up if at in down), None)) is None:
            return []
        walk += [*up[1 : up.index(top) + 1], *down[: down.index(top)][::-1]]
    return walk if 1 < len(walk) <= LONGEST + 1 else []


def _ancestors(tokens: Tokens, token: int) -> list[int]:
    found = [token]
    while (head := int(tokens.head[found[-1]])) != found[-1]:
        found.append(head)
    return found


def _outline(
    tokens: Tokens, walk: Sequence[int], fillers: Fillers
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A walk's steps, and the slot at each of its nodes."""
    slots = {filled.head: filled.slot for filled in fillers}
    steps = (
        f"-{tokens.dep[a]}->" if tokens.head[a] == b else f"<-{tokens.dep[b]}-" for a, b in pairwise(walk)
    )
    return tuple(steps), tuple(slots.get(at, "") for at in walk)
