"""Paths through a page's tree, written much as CSS selectors are. None can run code or backtrack."""

import json
import re
from dataclasses import dataclass
from typing import NoReturn

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.page import TEXT

ANY = "*"
NAME = r"[\w-]+"
MOST_STEPS = 60
MOST_TESTS = 12

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TAG = rf"{re.escape(TEXT)}|\*|{NAME}"
_WITH_TEXT = ("after", "before", "under", "column", "starts", "contains", "like")
_ARGUMENTS = {
    **dict.fromkeys(_WITH_TEXT, (_QUOTED, '("Price")')),
    "nth": (r"-?[1-9]\d{0,5}", "(2)"),
    "record": (r"(?:[1-9]\d{0,5})?", "(2)"),
    "has": (rf"{NAME}(?:\.{NAME})?", "(a.title)"),
    "follows": (_TAG, "(br)"),
    "precedes": (_TAG, "(br)"),
    "digits": ("", ""),
}
_NAMING = re.compile(rf"([.#])({NAME})(\*?)")
_ATTRIBUTE = re.compile(rf"\[({NAME})(?:(\*?=)({_QUOTED}))?\]")
_CONDITION = re.compile(rf":({NAME})(?:\(({_QUOTED}|{re.escape(TEXT)}|[^()]*)\))?")


@dataclass(frozen=True)
class Test:
    """One condition on a node. `kind` is a name in `_ARGUMENTS`, or `.`, `.*`, `#`, `[]`, `=` or `*=`."""

    kind: str
    value: str = ""
    attribute: str = ""
    negated: bool = False

    @property
    def name(self) -> str | None:
        """The class or id that it needs, which a site may change without changing its layout."""
        if self.kind in (".", ".*", "#"):
            return self.kind[0] + self.value + self.kind[1:]
        return self.value[self.value.index(".") :] if self.kind == "has" and "." in self.value else None

    def __str__(self) -> str:
        quoted = json.dumps(self.value, ensure_ascii=False)
        if self.kind in _ARGUMENTS:
            argument = quoted if self.kind in _WITH_TEXT else self.value
            text = f":{self.kind}({argument})" if argument else f":{self.kind}"
        elif self.attribute:
            text = f"[{self.attribute}{'' if self.kind == '[]' else self.kind + quoted}]"
        else:
            text = str(self.name)
        return f":not({text})" if self.negated else text


@dataclass(frozen=True)
class Step:
    tag: str
    tests: tuple[Test, ...] = ()
    child: bool = False  # of the step before, and not any descendant of it

    def __str__(self) -> str:
        return ("> " if self.child else "") + self.tag + "".join(map(str, self.tests))


@dataclass(frozen=True)
class TreePath:
    steps: tuple[Step, ...]

    @classmethod
    def parse(cls, text: str) -> "TreePath":
        return _Parser(text.strip()).path()

    @property
    def tests(self) -> list[Test]:
        return [test for step in self.steps for test in step.tests]

    @property
    def names(self) -> list[str]:
        return [test.name for test in self.tests if test.name]

    def __str__(self) -> str:
        return " ".join(map(str, self.steps))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def path(self) -> TreePath:
        steps = [self._step(child=False)]
        while self.at < len(self.text):
            joint = self._take(r"\s*>\s*|\s+") or self._fail("a space, `>` or a condition")
            steps.append(self._step(child=">" in joint[0]))
        if len(steps) > MOST_STEPS or any(len(step.tests) > MOST_TESTS for step in steps):
            raise BootstrapError(
                f"a path may have {MOST_STEPS} steps, each with {MOST_TESTS} conditions. Shorten it."
            )
        return TreePath(tuple(steps))

    def _step(self, child: bool) -> Step:
        tag, tests = self._take(_TAG), []
        while test := self._negation() or self._test():
            tests.append(test)
        if not tag and not tests:
            self._fail("a tag, as in `div.price > span`")
        return Step(tag[0].lower() if tag else ANY, tuple(tests), child)

    def _negation(self) -> Test | None:
        if not self._take(r":not\("):
            return None
        test = self._test() or self._fail("one condition, as in `:not(.advert)`")
        if not self._take(r"\)"):
            self._fail("`)`")
        return Test(test.kind, test.value, test.attribute, negated=True)

    def _test(self) -> Test | None:
        if found := self._take(_NAMING):
            if found[1] == "#" and found[3]:
                self._fail("a whole id", found.start())
            return Test(found[1] + found[3], found[2])
        if found := self._take(_ATTRIBUTE):
            return Test(found[2] or "[]", self._unquoted(found[3] or '""'), found[1].lower())
        if found := self._take(_CONDITION):
            kind, argument = found[1], (found[2] or "").strip()
            if kind not in _ARGUMENTS:
                self._fail(f"one of :{', :'.join(_ARGUMENTS)} or :not", found.start())
            shape, example = _ARGUMENTS[kind]
            if not re.fullmatch(shape, argument):
                self._fail(f"something like `:{kind}{example}`", found.start())
            return Test(kind, self._unquoted(argument) if kind in _WITH_TEXT else argument)
        return None

    def _unquoted(self, quoted: str) -> str:
        try:
            return json.loads(quoted, strict=False)
        except ValueError:
            self._fail(
                'a text in which a backslash is written \\\\ and a quote \\"', self.at - len(quoted) - 1
            )

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def _fail(self, wanted: str, at: int | None = None) -> NoReturn:
        rest = self.text[self.at if at is None else at :][:40]
        place = f"at {rest!r}" if rest else "at its end"
        raise BootstrapError(f"the path {self.text[:200]!r} goes wrong {place}. Expected {wanted}.")
