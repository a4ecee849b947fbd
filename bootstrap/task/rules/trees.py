"""Read the two kinds of pattern that follow the parse and not the order of the words.

A frame, such as "<subject> was kidnapped by <noun>", is written as the learned patterns are. A path joins
its parts with steps, such as "-nsubj->".
"""

from collections.abc import Sequence

from bootstrap.task.rules.syntax import (
    Capture,
    Element,
    Mistake,
    Role,
    Series,
    Step,
    Tree,
    Words,
    parts,
    series,
)

FRAMES = (
    "A frame is written as in: <subject> buy <object> for <noun>; <subject> was bought by <noun>; "
    "<noun>'s house; <noun> bomb; armed <noun>; leader, <noun>."
)


def shaped(pattern: Element) -> Element:
    """The pattern as a tree if it has arguments or steps, and otherwise as it is."""
    items = list(pattern.items) if isinstance(pattern, Series) else [pattern]
    for part in parts(pattern):
        if (_role(part) or isinstance(part, Step)) and part not in items:
            raise Mistake(
                _at(part),
                "an argument or a step cannot be optional, bracketed or one of a choice. Write a rule for each "
                "case, and put a choice of words in brackets: (buy | acquire) <object>.",
            )
    steps = [item for item in items if isinstance(item, Step)]
    arguments = [item for item in items if _role(item)]
    if steps and arguments:
        raise Mistake(
            _at(arguments[0]), "a path with steps cannot also have arguments. Use one or the other."
        )
    if steps:
        return _path(items, steps)
    return _frame(items, _at(arguments[0])) if arguments else pattern


def _path(items: Sequence[Element], steps: Sequence[Step]) -> Tree:
    nodes = _between(items, steps)
    for number, node in enumerate(nodes):
        if not node:
            raise Mistake(
                _at(steps[max(number - 1, 0)]),
                "a step needs a word or a phrase on each side. [] is any token.",
            )
    return Tree(tuple(map(series, nodes)), tuple(range(len(steps))), tuple(steps))


def _frame(items: Sequence[Element], at: int) -> Tree:
    arguments = [item for item in items if _role(item)]
    roles, words = list(map(_role, arguments)), _between(items, arguments)
    governor, links = _of_noun(*words) if roles == ["noun"] else ([], [])
    if not governor:
        governor, links = _of_clause(roles, words)
    if not governor:
        raise Mistake(at, f"these words and arguments make no frame. {FRAMES}")
    return Tree((series(governor), *arguments), (0,) * len(arguments), tuple(links))


def _of_noun(before: list[Element], after: list[Element]) -> tuple[list[Element], list[Role]]:
    if after and not before:
        owns = _is(after[0], "'s", "’s")
        return after[owns:], [Role("OWNER" if owns else "MODIFIER")]
    if before and not after and _is(before[-1], ","):
        return before[:-1], [Role("APPOSITION")]
    return (before, [Role("DESCRIBED")]) if len(before) == 1 and not after else ([], [])


def _of_clause(roles: list[str], words: list[list[Element]]) -> tuple[list[Element], list[Role]]:
    """`words` are those before each argument, then those after the last. There is no governor if they do not fit."""
    links = []
    if roles[0] == "subject" and not words[0]:
        passive = len(words[1]) > 1 and _is(words[1][0], "was", "were")
        links.append(Role("PASSIVE_SUBJECT" if passive else "SUBJECT"))
        roles, words = roles[1:], [words[1][passive:], *words[2:]]
    for role, before in zip(roles, words, strict=False):
        if role == "subject" or (role == "noun" and not before):
            return [], []
        links.append(Role("MARKED", before.pop()) if role == "noun" else Role("OBJECT"))
    return ([], []) if any(words[1:]) else (words[0], links)


def _between(items: Sequence[Element], dividers: Sequence[Element]) -> list[list[Element]]:
    groups: list[list[Element]] = [[]]
    for item in items:
        if item in dividers:
            groups.append([])
        else:
            groups[-1].append(item)
    return groups


def _role(element: Element) -> str:
    return element.role if isinstance(element, Capture) else ""


def _is(element: Element, *words: str) -> bool:
    return isinstance(element, Words) and not element.phrases and set(element.lemmas) <= set(words)


def _at(element: Element) -> int:
    if isinstance(element, Capture):
        return element.name.at
    return element.dep.at if isinstance(element, Step) else 0
