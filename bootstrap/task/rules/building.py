"""Turn what the grammar finds into values, and refuse what it cannot tell is wrong."""

import json
import re
from typing import Any

import re2
from lark import Token, Transformer, v_args

from bootstrap.task.rules import trees, vetting
from bootstrap.task.rules.syntax import (
    Action,
    Bracket,
    Capture,
    Choice,
    Edge,
    Element,
    Expression,
    Mistake,
    Name,
    Repeat,
    Rule,
    Series,
    Step,
    Test,
    Tree,
    Words,
    parts,
    series,
)

REACH = 15  # the most tokens in a gap, and the most repetitions of `*` and `+`
MOST_STEPS = 400  # of a rule with its repetitions written out, which bounds the work at any one token
NESTING = 3  # the steps that a level of brackets counts for
TIMES = {"?": (0, 1), "*": (0, REACH), "+": (1, REACH)}
NO_STOP = Bracket((), (Test((), "word", (".", "?", "!", "。"), negated=True),))
SPACE_OUTSIDE_SET = re.compile(r"(?:\[(?:\\.|[^\]\\])*\]|\\[^s]|[^\\\[ ])*+(?: |\\s)")


def compiled(expression: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(expression, options)


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    """Has a method for each of the grammar's rules."""

    def file(self, *found: Token | Rule) -> tuple[Token | Rule, ...]:
        return found

    def query(self, _: Token, pattern: Element, __: Token) -> Rule:
        return Rule(pattern)

    def rule(self, pattern: Element | None, actions: tuple[Action, ...], likeness: Token | None) -> Rule:
        rule = Rule(pattern, actions, float(likeness or 0))
        vetting.vet_rule(rule, _name(likeness) if likeness else None)
        return rule

    def actions(self, *actions: Action) -> tuple[Action, ...]:
        return actions

    def action(self, verb: Token, *arguments: Token) -> Action:
        numeric = [one.type == "NUMBER" for one in arguments]
        return vetting.action_of(_name(verb), list(map(_name, arguments)), numeric)

    def left(self, pattern: Element) -> Element:
        return trees.shaped(pattern)

    def pattern(self, *options: Element) -> Element:
        lists = [option for option in options if isinstance(option, Words)]
        others = [option for option in options if not isinstance(option, Words)]
        if len(lists) > 1:  # a list of any length is then one look-up
            phrases = tuple(phrase for one in lists for phrase in one.phrases)
            lists = [Words(phrases, tuple(lemma for one in lists for lemma in one.lemmas))]
            options = (*others, *lists)
        return options[0] if len(options) == 1 else _bounded(Choice(options))

    def series(self, *items: Element) -> Element:
        return _bounded(series(list(items)))

    def repeat(self, item: Element, times: Token) -> Element:
        counts = TIMES.get(times) or [int(count) for count in re.findall(r"\d+", times)]
        least, most, at = counts[0], counts[-1], _name(times).at
        if most < max(least, 1):
            raise Mistake(at, f"{times} allows nothing. Write the smaller number first, as in {{1,3}}.")
        if most > 1 and any(isinstance(part, Capture) for part in parts(item)):
            raise Mistake(at, "<...> cannot be repeated. Repeat what is inside it, or write it twice.")
        return _bounded(Repeat(item, least, most), at)

    def gap(self, _: Token) -> Element:
        return Repeat(NO_STOP, 0, REACH, gap=True)

    def edge(self, _: Token) -> Element:
        return Edge()

    def step(self, step: Token) -> Element:
        return Step(Name(step.strip("<->"), _name(step).at), step.endswith(">"))

    def words(self, quoted: Token) -> Element:
        if not (text := _name(quoted)).strip():
            raise Mistake(
                text.at, "there are no words between these quotes. Write some, or [] for any token."
            )
        return Words((text,))

    def word(self, word: Token) -> Element:
        return Words((), (_name(word),))

    def capture(self, opening: Token, slot: Token | None, item: Element, role: str = "") -> Element:
        name = _name(slot) if slot else Name("", _name(opening).at)
        return _bounded(Capture(name, item, role))

    def argument(self, opening: Token, slot: Token | None, role: Token, item: Element | None) -> Element:
        return self.capture(opening, slot, item or Bracket((Name("@noun"),)), str(role))

    def bracket(self, classes: tuple[Name, ...] | None, *tests: Test) -> Element:
        return Bracket(classes or (), tests)

    def test(self, key: Token, wanted: tuple[Name, ...] | Token, weight: Token | None) -> Test:
        *path, attribute = key.rstrip("!= ").split(".")
        values, expression = (
            ((), self.expression(wanted).text) if isinstance(wanted, Token) else (wanted, None)
        )
        test = Test(tuple(path), attribute, values, key.endswith("!="), expression, int((weight or "~0")[1:]))
        return vetting.vetted_test(test, _name(key).at)

    def values(self, *values: Token) -> tuple[Name, ...]:
        return tuple(map(_name, values))

    def expression(self, slashed: Token) -> Expression:
        text, at = slashed[1:-1], _name(slashed).at
        try:
            compiled(text)
        except re2.error as error:
            raise Mistake(
                at,
                f"this is not a regular expression that RE2 can run ({error.args[0].decode()}). "
                "It has no look-around and no back-references.",
            ) from error
        if SPACE_OUTSIDE_SET.match(text):
            raise Mistake(at, r"an expression cannot match a space. Write one for each side: /\d+/ /[ap]m/.")
        return Expression(text)


def _name(token: Token) -> Name:
    """Without its quotes, or the colon after a slot."""
    text, at = token[:-1].strip() if token.type == "SLOT" else str(token), token.start_pos or 0
    try:
        return Name(json.loads(text, strict=False) if text.startswith('"') else text, at)
    except ValueError as error:
        raise Mistake(at, 'in quotes, write a backslash as \\\\ and a quote as \\".') from error


def _bounded(element: Element, at: int = -1) -> Element:
    if _steps(element) > MOST_STEPS:
        raise Mistake(
            at,
            f"with its repetitions written out, this rule has over {MOST_STEPS} steps. "
            "Lower its counts, or give a part a rule of its own.",
        )
    return element


def _steps(element: Element) -> int:
    match element:
        case Series(items) | Choice(items) | Tree(items):
            return NESTING + sum(map(_steps, items))
        case Repeat(item, _, most):
            return NESTING + most * _steps(item)
        case Capture(_, item):
            return NESTING + _steps(item)
    return 1
