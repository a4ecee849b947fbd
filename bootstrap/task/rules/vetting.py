"""What a test and an action may say."""

import re
from dataclasses import replace

from bootstrap.phrasing import nearest
from bootstrap.task.rules.syntax import HIDDEN, NOTHING, Action, Bracket, Mistake, Name, Rule, Test, parts

OF_TOKENS = "word lower lemma suffix shape case pos tag dep role entity chunk line class"
OF_PHRASES = ("length", "is")
ATTRIBUTES = (*OF_TOKENS.split(), *OF_PHRASES)
IN_LOWER_CASE = ("lower", "lemma", "suffix", "line")
PICKS = ("first", "last", "some", "every")
MOVES = ("before", "after", "head")
CLOSED = {
    "case": "lower title upper mixed digit mark",
    "chunk": f"noun verb {NOTHING}",
    "pos": f"ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SPACE SYM VERB X {NOTHING}",
}
# The arguments of each action, with n for a name and 0 for a number, and an example.
ACTIONS = {
    "create": ("n0?", "create Person, or create Person 0.8"),
    "expand": ("(n0?)?", "expand, expand left, or expand right 2"),
    "shrink": ("n0?", "shrink left, or shrink right 2"),
    "relabel": ("n0?", "relabel Place"),
    "delete": ("", "delete"),
    "fill": ("n0?", "fill kidnapping, or fill kidnapping 0.8"),
    "propose": ("n", "propose _name"),
    "vote": ("n0", "vote Person 1.5"),
    "elect": ("", "elect"),
    "forget": ("n+", "forget Person Place kidnapping"),
}
WITHOUT_PATTERN = ("elect", "forget")
LABELLING = ("create", "relabel", "propose", "vote")


def vetted_test(test: Test, at: int) -> Test:
    attribute = test.attribute
    if attribute not in ATTRIBUTES:
        raise Mistake(
            at,
            f"there is no test called {attribute!r}.{nearest(attribute, ATTRIBUTES)} "
            f"The tests are: {', '.join(ATTRIBUTES)}.",
        )
    if not set(test.path[1:]) <= set(MOVES) or not set(test.path[:1]) <= {*PICKS, *MOVES}:
        raise Mistake(
            at,
            f"{'.'.join(test.path)!r} does not lead to a token. Start with one of {', '.join(PICKS + MOVES)}, "
            f"and go on with {', '.join(MOVES)}.",
        )
    if attribute in OF_PHRASES and test.path:
        raise Mistake(at, f"{attribute!r} tests a whole phrase. Leave out {'.'.join(test.path)!r}.")
    if attribute in (*OF_PHRASES, "class") and test.expression:
        raise Mistake(at, f"{attribute!r} takes no regular expression. List its values, with | between them.")
    for value in test.values:
        if attribute == "length" and not re.fullmatch(r"[0-9]{1,9}", value):
            raise Mistake(at, f"{value!r} is not a number of tokens. Write length=2, or length=1|2|3.")
        if value and attribute in CLOSED and value not in (known := CLOSED[attribute].split()):
            raise Mistake(
                at,
                f"{attribute} is never {value!r}.{nearest(value, known)} It is one of: {', '.join(known)}.",
            )
    return replace(test, values=tuple(map(str.lower, test.values))) if attribute in IN_LOWER_CASE else test


def action_of(verb: Name, arguments: list[Name], numeric: list[bool]) -> Action:
    if verb not in ACTIONS:
        guess = nearest(verb, ACTIONS) or f" To mark a phrase, write: create {verb}."
        raise Mistake(
            verb.at, f"there is no action called {verb!r}.{guess} The actions are: {', '.join(ACTIONS)}."
        )
    signature, example = ACTIONS[verb]
    misuse = Mistake(verb.at, f"{verb} is written as in: {example}.")
    if not re.fullmatch(signature, "".join("n0"[one] for one in numeric)) or not all(arguments):
        raise misuse
    names = arguments[:-1] if any(numeric) else arguments
    action = Action(verb, tuple(names), float(arguments[-1]) if any(numeric) else 1.0)
    if verb in ("expand", "shrink"):
        if action.name not in ("", "left", "right") or action.amount < 1 or action.amount % 1:
            raise misuse
    elif verb != "vote" and not 0 < action.amount <= 1:
        raise Mistake(
            arguments[-1].at, f"a confidence is above 0 and at most 1, but this is {arguments[-1]}."
        )
    if verb in LABELLING and action.name.startswith("@"):
        raise Mistake(names[0].at, "only built-in classes start with @. Give this one another name.")
    if verb in ("propose", "relabel", "vote") and action.name.startswith(HIDDEN) != (verb == "propose"):
        kind = "a hidden class" if verb == "propose" else "a class that is not hidden"
        raise Mistake(names[0].at, f"{verb} takes {kind}, as in: {example}.")
    return action


def vet_rule(rule: Rule, likeness: Name | None) -> None:
    for verb in (action.verb for action in rule.actions):
        if verb in WITHOUT_PATTERN and rule.pattern:
            raise Mistake(verb.at, f"{verb} takes no pattern. Give it a line of its own that starts with =>.")
        if verb not in WITHOUT_PATTERN and not rule.pattern:
            raise Mistake(verb.at, f"{verb} needs a pattern before =>. To go on from the line above, indent.")
        if verb == "fill" and not any(capture.name for capture in rule.captures):
            raise Mistake(verb.at, "this rule names no slot to fill. Name one, as in <Victim: [@person]>.")
    if likeness and not (0 < rule.likeness <= 1 and weight_of(rule)):
        raise Mistake(
            likeness.at,
            "`if like` takes a share from 0 to 1, and needs tests with weights, as in [pos=NOUN~2].",
        )


def weight_of(rule: Rule) -> int:
    """Of all its tests together."""
    return sum(
        test.weight for part in parts(rule.pattern) if isinstance(part, Bracket) for test in part.tests
    )
